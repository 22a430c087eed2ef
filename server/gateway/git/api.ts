import type { ApiRequest } from './api-writes';
import type { Exchange } from './exchange';
import { readReply, refuse } from './replies';

const MAX_BODY_BYTES = 512 * 1024;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;

export type ApiRuling =
  | { refusal: string }
  /** `ended` hears the status, if the host answered, and the body of a 201, which says what was created. */
  | { ended?(status?: number, created?: string): void };

export interface ApiWarden {
  judgeRequest(request: ApiRequest, signal: AbortSignal): Promise<ApiRuling>;
}

/** For any request to the git host that may change something, and is neither a push nor a file for Git LFS. */
export async function carryApiRequest(exchange: Exchange, warden: ApiWarden): Promise<void> {
  const { method, url, upload, response, signal, forward, answer } = exchange;
  const start = await upload.read(MAX_BODY_BYTES + 1);
  const isReadable = start.length <= MAX_BODY_BYTES && !response.req.headers['content-encoding'];
  const ruling = await warden.judgeRequest({ method, url, body: isReadable ? String(start) : undefined }, signal);
  if ('refusal' in ruling) {
    await upload.discard();
    return refuse(response, 403, ruling.refusal);
  }
  let status: number | undefined;
  let created: string | undefined;
  try {
    const reply = await forward();
    status = reply.statusCode;
    if (status === 201) created = String(await readReply(reply, MAX_REPLY_BYTES));
    await answer(reply, created);
  } finally {
    ruling.ended?.(status, created);
  }
}
