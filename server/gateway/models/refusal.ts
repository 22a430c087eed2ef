import type { ServerResponse } from 'node:http';

/** The gateway's own answer to a request. */
export class ModelRefusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** In a shape that every provider's SDK reads. The SDKs try again unless `x-should-retry` says not to. */
export function sendRefusal(response: ServerResponse, { status, message }: ModelRefusal): void {
  const error = { type: 'agent_guard_error', code: status, message: `agent-guard: ${message}` };
  response
    .writeHead(status, { 'content-type': 'application/json', 'x-should-retry': String(status >= 500) })
    .end(JSON.stringify({ type: 'error', error }));
}
