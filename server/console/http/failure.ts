import type { Logger } from 'pino';
import { messageOf } from '@/guard/errors';
import { HTTP_STATUS, Refusal } from '../../errors';

export interface Failure {
  status: number;
  body: string;
}

/** The one place where an error becomes a reply. A bug's own text goes to the log only. */
export function toFailure(error: unknown, log: Logger): Failure {
  const { code, message, fields } = error instanceof Refusal ? error : explain(error, log);
  return {
    status: HTTP_STATUS[code],
    body: JSON.stringify({ error: { code, message, ...(fields.length > 0 && { fields }) } }),
  };
}

function explain(error: unknown, log: Logger): Refusal {
  log.error({ err: error }, 'request failed');
  return /disk is full|ENOSPC/.test(messageOf(error))
    ? new Refusal('disk_full', 'The data disk is full, so nothing can be saved. Free some space.')
    : new Refusal('internal', "Something went wrong. The console's log has the details.");
}
