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
