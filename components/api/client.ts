import { type ClientResponse, hc } from 'hono/client';
import type { ErrorCode, FieldFault } from '@/server/console/http/schemas';
import type { Api } from '@/server/console/types';

/** Typed from the server's routes: `call(api.sessions[':id'].$get({ param: { id } }))`. */
export const api = hc<Api>('/api');

export class ApiError extends Error {
  constructor(
    readonly code: ErrorCode | 'offline',
    message: string,
    readonly fields: FieldFault[] = [],
  ) {
    super(message);
  }
}

export async function call<Body>(request: Promise<ClientResponse<Body>>): Promise<Body> {
  const offline = (): never => {
    throw new ApiError('offline', 'The console cannot be reached. Running sessions are still guarded.');
  };
  const response = await request.catch(offline);
  // What is not JSON came from a proxy in front of a console that is down.
  const body = await (response as unknown as Response).json().catch(offline);
  if (!response.ok) throw new ApiError(body.error.code, body.error.message, body.error.fields);
  return body;
}

/** The message for one field of a refused form. */
export function faultAt(error: unknown, path: string): string | undefined {
  return error instanceof ApiError ? error.fields.find((fault) => fault.path === path)?.message : undefined;
}

export function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'conflict';
}

export function socketUrl(path: string): string {
  return `${location.origin.replace(/^http/, 'ws')}/api${path}`;
}
