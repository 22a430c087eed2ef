import { type DestinationStream, type Logger, pino } from 'pino';
import { redactDeep } from '@/guard/audit/redact';

/** JSON lines, redacted as events are: an error may quote what it choked on. */
export function createLog(destination: DestinationStream): Logger {
  return pino(
    {
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { streamWrite: (line) => `${JSON.stringify(redactDeep(JSON.parse(line)))}\n` },
    },
    destination,
  );
}
