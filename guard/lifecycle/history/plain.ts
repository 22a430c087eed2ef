import { type Fields, fieldsOf, textOf } from '../../json';
import { type LineReader, type Mention, timeOf } from './format';

const FAILED = /^(?:err(?:or(?:ed)?)?|fail(?:ed|ure)?|time(?:d.?)?out|-?[1-9]\d*)$/;
const SUCCEEDED = /^(?:ok|success(?:ful)?|succeeded|completed?|passed|done|0|2\d\d)$/;
const STOPPED = /^(?:blocked|denied|rejected|cancell?ed)$/;

/** A logger's own lines, one call each. Logged hook payloads are such lines too. */
export function plainReader(): LineReader {
  return (line) => {
    const input = { ...(typeof line.command === 'string' && { command: line.command }), ...fieldsOf(line.tool_input) };
    const name = textOf(line.tool_name ?? line.tool)?.trim() || ('command' in input ? 'Bash' : undefined);
    if (!name) return [];
    const start = {
      tool: /^(?:bash|shell)$/i.test(name) ? 'Bash' : name,
      input,
      cwd: textOf(line.cwd),
      session: textOf(line.session_id ?? line.session),
      at: timeOf(line.timestamp ?? line.time ?? line.ts),
    };
    const isBefore = /^(?:PreToolUse|BeforeTool|PermissionRequest)$/.test(String(line.hook_event_name));
    return [{ id: textOf(line.tool_use_id), start, end: isBefore ? undefined : endOf(line) }];
  };
}

function endOf(line: Fields): Mention['end'] {
  const status = wordOf(line.status ?? line.exit_code);
  const message = textOf(line.error ?? line.stderr) ?? textOf(fieldsOf(line.error).message);
  const error = message?.trim() || undefined;
  if (STOPPED.test(status)) return { outcome: 'stopped' };
  if (/^(?:true|1)$/.test(wordOf(line.is_error))) return { outcome: 'failed', error };
  if (SUCCEEDED.test(status) || /^(?:false|0)$/.test(wordOf(line.is_error))) return { outcome: 'ok' };
  if (FAILED.test(status) || line.error) return { outcome: 'failed', error };
  return { outcome: status ? 'unknown' : 'ok' };
}

function wordOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value).trim().toLowerCase();
}
