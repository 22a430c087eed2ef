import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { endToEnd } from '../forwarder';
import type { KeyHider } from '../hide-keys';

/** With `body`, where that has been read or changed. Packs and files pass untouched, and the rest without the token. */
export async function returnReply(
  reply: IncomingMessage,
  response: ServerResponse,
  hider: KeyHider,
  body?: string,
): Promise<void> {
  const status = Number(reply.statusCode);
  const isMessage = body !== undefined || status >= 300 || /json/.test(String(reply.headers['content-type']));
  // A cookie may be as good as the token that earned it.
  const { 'set-cookie': _cookies, ...headers } = endToEnd(reply);
  if (isMessage) delete headers['content-length'];
  response.writeHead(status, hider.headers(headers));
  if (body !== undefined) response.end(hider.text(body));
  else if (isMessage) await pipeline(reply, hider.stream(), response);
  else await pipeline(reply, response);
}

export async function readReply(reply: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of reply) {
    length += chunk.length;
    if (length > maxBytes) throw new Error("The git host's answer is too long.");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** git prints plain text after `remote:`. gh and Git LFS print a JSON `message`. */
export function refuse(response: ServerResponse, status: number, message: string): void {
  const wantsJson = /json/.test(`${response.req.headers.accept} ${response.req.headers['content-type']}`);
  response.writeHead(status, { 'content-type': `${wantsJson ? 'application/json' : 'text/plain'}; charset=utf-8` });
  response.end(wantsJson ? JSON.stringify({ message }) : `${message}\n`);
}
