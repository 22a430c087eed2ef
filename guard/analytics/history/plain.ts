import { AGENTS } from '../../agents';
import { asCommonTool } from '../../agents/claude-tools';
import { callIdOf } from '../../agents/payload';
import { type Fields, fieldsOf, textOf } from '../../json';
import { commonToolLike, hasStrayCommand } from '../../tools';
import { type LineReader, type Mention, timeOf } from './format';

const FAILED = /^(?:err(?:or(?:ed)?)?|fail(?:ed|ure)?|time(?:d.?)?out|-?[1-9]\d*)$/;
/** A status is a word, an exit code or HTTP's. Most codes from 200 up, such as ssh's 255, are exit codes. */
const SUCCEEDED = /^(?:ok|success(?:ful)?|succeeded|completed?|passed|done|0|20[0-6])$/;
const STOPPED = /^(?:blocked|denied|rejected|cancell?ed)$/;
const SHELL_TOOL = /^(?:sh|shell|shell_command|run_shell_command|exec_command)$/i;

const BEFORE_CALL = /^(?:PreToolUse|BeforeTool|PermissionRequest)$/;
const AFTER_CALL = /^(?:PostToolUse(?:Failure)?|AfterTool)$/;

/** A logger's own lines, one call each. Logged hook payloads are such lines too. */
export function plainReader(): LineReader {
  return (line) => {
    const input = { ...(typeof line.command === 'string' && { command: line.command }), ...fieldsOf(line.tool_input) };
    const name = textOf(line.tool_name ?? line.tool)?.trim() || ('command' in input ? 'Bash' : undefined);
    if (!name) return [];
    const start = asCommonTool({
      tool: SHELL_TOOL.test(name) ? 'Bash' : (commonToolLike(name) ?? name),
      input,
      cwd: textOf(line.cwd),
      session: textOf(line.session_id ?? line.session),
      at: timeOf(line.timestamp ?? line.time ?? line.ts),
    });
    const event = String(line.hook_event_name);
    const payload = { ...line, tool_name: name, tool_input: input };
    const end = BEFORE_CALL.test(event) ? undefined : (statedEnd(line) ?? impliedEnd(event, payload));
    // Gemini CLI gives its calls no id.
    const id = /^(?:Before|After)Tool$/.test(event) && start.at ? callIdOf(payload) : textOf(line.tool_use_id);
    return [{ id, start, end, isStray: hasStrayCommand(start) }];
  };
}

function statedEnd(line: Fields): Mention['end'] {
  const [status, exitCode, isError] = [wordOf(line.status), wordOf(line.exit_code), wordOf(line.is_error)];
  const message = textOf(line.error ?? line.stderr) ?? textOf(fieldsOf(line.error).message);
  const error = message?.trim() || undefined;
  if (STOPPED.test(status)) return { outcome: 'stopped' };
  // A command that failed has still "completed".
  if (/^(?:true|1)$/.test(isError) || FAILED.test(exitCode)) return { outcome: 'failed', error };
  if (SUCCEEDED.test(status || exitCode) || /^(?:false|0)$/.test(isError)) return { outcome: 'ok' };
  if (FAILED.test(status) || line.error) return { outcome: 'failed', error };
  if (exitCode === '0') return { outcome: 'ok' };
  return status || exitCode ? { outcome: 'unknown' } : undefined;
}

/** A hook payload tells it in its CLI's own way. Any other line that names no failure is a success. */
function impliedEnd(event: string, payload: Fields): Mention['end'] {
  if (!AFTER_CALL.test(event)) return { outcome: 'ok' };
  const agent = event === 'AfterTool' ? AGENTS.gemini : 'turn_id' in payload ? AGENTS.codex : AGENTS.claude;
  const result = agent.readEvent(payload);
  return result.kind === 'result' ? { outcome: result.outcome, error: result.error } : undefined;
}

function wordOf(value: unknown): string {
  return typeof value === 'object' || value === undefined ? '' : String(value).trim().toLowerCase();
}
