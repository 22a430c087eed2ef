import { messageOf } from '@/guard/errors';
import type { Exchange } from './exchange';
import { advertisedIds, type PushHeader, progress, readPushHeader, refusalReport, statusesIn } from './receive-pack';
import { readReply } from './replies';
import type { Upload } from './upload';

const KEEP_ALIVE_MS = 5000;
const MAX_ADVERTISEMENT_BYTES = 64 * 1024 * 1024;
const MAX_REPORT_BYTES = 4 * 1024 * 1024;

/** A push that has not been sent on yet. */
export interface IncomingPush extends PushHeader {
  /** Its address on the git host. */
  repository: URL;
  /** What is left to read of it is the pack. */
  upload: Upload;
  signal: AbortSignal;
  /** The ids that the repository's refs have now. */
  idsOnServer(): Promise<string[]>;
  /** Has git print a line while it waits. */
  say(text: string): void;
}

/** A push is sent on whole or not at all. */
export type PushRuling =
  | { refusal: string; reasons?: Map<string, string> }
  /** `ended` hears `ok`, or why not, for each ref that the server reported on. */
  | { ended?(statuses: Map<string, string>): void };

export interface PushWarden {
  judgePush(push: IncomingPush): Promise<PushRuling>;
}

export async function carryPush(exchange: Exchange, warden: PushWarden): Promise<void> {
  const { url, upload, response, signal, forward, answer } = exchange;
  const header = await readPushHeader(upload);
  // Before a large push, git tries its credentials on an empty one.
  if (header.updates.length === 0) return answer(await forward());

  const write = (data: Buffer): void => {
    if (response.writableEnded) return;
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'application/x-git-receive-pack-result' });
    response.write(data);
  };
  const refuse = async (explanation: string, reasons?: Map<string, string>): Promise<void> => {
    await upload.discard();
    write(refusalReport(header, explanation, (ref) => reasons?.get(ref) ?? 'refused by agent-guard'));
    response.end();
  };
  let said = '';
  let isRuled = false;
  let keepAlive: NodeJS.Timeout | undefined;
  const speak = (): void => {
    // git stops sending once it is answered.
    if (!response.req.complete || isRuled) return;
    if (said) write(progress(said, header));
    if (response.headersSent) write(progress('', header));
    said = '';
  };
  const say = (text: string): void => {
    said += said ? `\n${text}` : text;
    keepAlive ??= setInterval(speak, KEEP_ALIVE_MS);
    upload.save().then(
      () => setImmediate(speak),
      () => {},
    );
  };

  const repository = new URL(url.pathname.replace(/\/git-receive-pack$/, ''), url);
  const push = { ...header, repository, upload, signal, say, idsOnServer: () => idsOnServer(exchange, repository) };
  const ruling = await warden
    .judgePush(push)
    .catch((error): PushRuling => ({ refusal: `agent-guard could not check this push. ${messageOf(error)}` }))
    .finally(() => clearInterval(keepAlive));
  isRuled = true;
  if ('refusal' in ruling) return refuse(ruling.refusal, ruling.reasons);

  let report = Buffer.alloc(0);
  try {
    const reply = await forward();
    if (reply.statusCode !== 200) {
      if (!response.headersSent) return await answer(reply);
      reply.resume();
      return await refuse(`agent-guard: ${url.host} answered the push with status ${reply.statusCode}.`);
    }
    if (said) write(progress(said, header));
    for await (const chunk of reply) {
      if (report.length < MAX_REPORT_BYTES) report = Buffer.concat([report, chunk]);
      write(chunk);
    }
    response.end();
  } finally {
    ruling.ended?.(statusesIn(report, header));
  }
}

async function idsOnServer({ get }: Exchange, repository: URL): Promise<string[]> {
  const url = new URL(`${repository.href}/info/refs?service=git-receive-pack`);
  const reply = await get(url);
  const advertisement = await readReply(reply, MAX_ADVERTISEMENT_BYTES);
  if (reply.statusCode !== 200) throw new Error(`${url.host} answered with status ${reply.statusCode}.`);
  return advertisedIds(advertisement);
}
