import { unescape as unescapePath } from 'node:querystring';
import { join } from 'shlex';
import { type Fields, fieldsOf, textOf, tryJson } from '../../json';
import { type CallStart, type LineReader, type Mention, outputText, timeOf } from './format';

type Call = Pick<CallStart, 'tool' | 'input' | 'cwd'>;

const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command']);

/**
 * A call that ran is a completed item. One that was refused, and a patch that failed, show only as the model's
 * request and its answer. A call made from the `exec` tool's JavaScript shows only as an item.
 */
export function codexReader(): LineReader {
  let session: string | undefined;
  let cwd: string | undefined;
  return (line) => {
    const payload = fieldsOf(line.payload);
    const started = (call: Call | undefined): CallStart | undefined =>
      call && { ...call, cwd: call.cwd ?? cwd, session, at: timeOf(line.timestamp) };
    if (line.type === 'session_meta') {
      session = textOf(payload.id);
      cwd = textOf(payload.cwd);
    }
    if (line.type === 'event_msg' && payload.type === 'item_completed') {
      const item = fieldsOf(payload.item);
      const start = started(callOfItem(item));
      return start ? [{ id: textOf(item.id), start, end: endOfItem(item) }] : [];
    }
    if (line.type !== 'response_item') return [];
    const id = textOf(payload.call_id);
    if ('output' in payload) return [{ id, end: endOfOutput(outputText(payload.output) ?? '') }];
    const start = started(callOfRequest(payload));
    return start ? [{ id, start }] : [];
  };
}

function callOfItem(item: Fields): Call | undefined {
  if (item.type === 'CommandExecution') {
    const cwd = textOf(item.cwd)?.replace(/^file:\/\/(.*)/, (_, path: string) => unescapePath(path));
    return { tool: 'Bash', input: { command: commandOf(item.command) }, cwd };
  }
  if (item.type === 'McpToolCall')
    return { tool: `mcp__${item.server}__${item.tool}`, input: fieldsOf(item.arguments) };
  if (item.type !== 'FileChange') return undefined;
  const verbs: Fields = { add: 'Add', delete: 'Delete' };
  const files = Object.entries(fieldsOf(item.changes)).map(
    ([file, change]) => `*** ${verbs[String(fieldsOf(change).type)] ?? 'Update'} File: ${file}`,
  );
  return { tool: 'apply_patch', input: { command: ['*** Begin Patch', ...files, '*** End Patch'].join('\n') } };
}

function endOfItem(item: Fields): Mention['end'] {
  if (item.status === 'completed') return { outcome: 'ok' };
  if (item.status !== 'failed') return { outcome: item.status === 'declined' ? 'stopped' : 'unknown' };
  const output = item.aggregated_output ?? fieldsOf(item.error).message ?? fieldsOf(item.result).content ?? item.stderr;
  const exit = typeof item.exit_code === 'number' ? `Exit code ${item.exit_code}\n` : '';
  return { outcome: 'failed', error: exit + (outputText(output) ?? '') };
}

function callOfRequest({ name, input, arguments: text }: Fields): Call | undefined {
  if (name === 'apply_patch' && typeof input === 'string') return { tool: name, input: { command: input } };
  if (!SHELL_TOOLS.has(String(name))) return undefined;
  const { cmd, command, workdir } = fieldsOf(tryJson(String(text)));
  return { tool: 'Bash', input: { command: commandOf(cmd ?? command) }, cwd: textOf(workdir) };
}

function endOfOutput(text: string): Mention['end'] {
  // A command that is still running has its item later.
  if (/^Process running with session/m.test(text)) return undefined;
  const code = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(text)?.[1];
  if (code === undefined) return { outcome: /blocked by|rejected/.test(text) ? 'stopped' : 'unknown' };
  if (code === '0') return { outcome: 'ok' };
  return { outcome: 'failed', error: `Exit code ${code}\n${text.replace(/^[\s\S]*?\nOutput:\n/, '')}` };
}

/** The hook is given the script, without the shell that runs it. */
function commandOf(command: unknown): string {
  if (!Array.isArray(command)) return textOf(command) ?? '';
  return command.length === 3 && /^-l?c$/.test(command[1]) ? String(command[2]) : join(command.map(String));
}
