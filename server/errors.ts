import { messageOf } from '@/guard/errors';

export const HTTP_STATUS = {
  invalid: 400,
  signed_out: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
  disk_full: 507,
} as const;
export type ErrorCode = keyof typeof HTTP_STATUS;

/** A fault in one field of the input. `path` is dotted, such as `rules.2.any.0`. */
export interface FieldFault {
  path: string;
  message: string;
}

/** A refusal whose message is written for the person who asked. */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly fields: FieldFault[] = [],
  ) {
    super(message);
  }
}

export function invalid(...fields: FieldFault[]): Refusal {
  const named = fields.slice(0, 3).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return new Refusal('invalid', named.join('; '), fields);
}

export function diskFull(): Refusal {
  return new Refusal(
    'disk_full',
    'The data disk is full, so nothing can be saved. Delete a session, or free some space.',
  );
}

/** As Node, SQLite and other programs word it. SQLite's SHMSIZE means that its log's index could not grow. */
export function isDiskFullError(error: unknown): boolean {
  const text = `${(error as NodeJS.ErrnoException | undefined)?.code} ${messageOf(error)}`;
  return /ENOSPC|EDQUOT|SQLITE_IOERR_SHMSIZE|disk is full|No space left on device/.test(text);
}

/** For `serve` and the console, which cannot start without some room. */
export function explainFailedStart(error: unknown, data: string): unknown {
  if (!isDiskFullError(error)) return error;
  return new Refusal(
    'disk_full',
    `The disk that holds ${data} is full, so Agent Guard cannot start. Free some space, then start it again. To see what takes the most, run: sudo du -xh --max-depth=4 ${data} | sort -h | tail`,
  );
}
