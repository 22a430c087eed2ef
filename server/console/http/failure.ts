import type { Logger } from 'pino';
import { diskFull, HTTP_STATUS, isDiskFullError, Refusal } from '../../errors';

export interface Failure {
  status: number;
  body: string;
}

/** The one place where an error becomes a reply. A bug's own text goes to the log only. */
export function toFailure(error: unknown, log: Logger): Failure {
  const { code, message, fields } = toRefusal(error, log);
  return {
    status: HTTP_STATUS[code],
    body: JSON.stringify({ error: { code, message, ...(fields.length > 0 && { fields }) } }),
  };
}

export function toRefusal(error: unknown, log: Logger): Refusal {
  if (error instanceof Refusal) return error;
  log.error({ err: error }, 'request failed');
  return isDiskFullError(error)
    ? diskFull()
    : new Refusal('internal', "Something went wrong. The console's log has the details.");
}
