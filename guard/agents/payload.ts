import { createHash } from 'node:crypto';
import { type Fields, fieldsOf, isRecord, sortedJson, textOf } from '../json';
import type { ToolCall } from '../types';
import type { Answer, Ending, HookEvent, HookReply } from './adapter';

/** The payload's fields and its event's name. A tool with no event is a call, as test payloads are often written. */
export function openPayload(payload: unknown, callEvent: string): { fields: Fields; event: string } {
  if (!isRecord(payload)) throw new Error('the hook payload is not a JSON object');
  const event = textOf(payload.hook_event_name) ?? ('tool_name' in payload ? callEvent : undefined);
  if (!event) throw new Error('the hook payload has neither hook_event_name nor tool_name');
  return { fields: payload, event };
}

/** A `SessionStart`, which comes again whenever the person moves to another conversation. */
export function startOf({ source, session_id: id }: Fields): HookEvent {
  if (source === 'clear') return { kind: 'cleared' };
  return source === 'resume' ? { kind: 'session_start', conversationId: textOf(id) } : { kind: 'session_start' };
}

/** The call as its CLI spells it. */
export function callOf(fields: Fields, folder: string | undefined): ToolCall {
  const tool = textOf(fields.tool_name);
  const input = fields.tool_input ?? {};
  if (!tool) throw new Error("the hook payload's tool_name is not a name");
  if (!isRecord(input)) throw new Error("the hook payload's tool_input is not an object");
  const call: ToolCall = { tool, input, cwd: textOf(fields.cwd) || folder || process.cwd() };
  const subagent = textOf(fields.agent_type);
  if (subagent) call.subagent = subagent;
  return call;
}

/** Where the CLI gives none, a hash. Text goes in as it is, since quoting a large file costs more than hashing it. */
export function callIdOf({ tool_use_id: id, tool_name: tool, tool_input: input }: Fields): string {
  if (typeof id === 'string' && id) return id;
  const hash = createHash('sha256').update(String(tool));
  for (const [name, value] of Object.entries(fieldsOf(input)).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const text = textOf(value) ?? sortedJson(value);
    hash.update(sortedJson([name, typeof value, text.length])).update(text);
  }
  return hash.digest('hex').slice(0, 32);
}

export function failure(error: unknown): Ending {
  return { outcome: 'failed', error: textOf(error) || 'The call failed.' };
}

/** A tool's name in Claude Code, and Claude Code's names for its input fields, keyed by the CLI's own. */
export interface Equivalent {
  tool: string;
  fields?: Record<string, string>;
}

/** The CLI's own fields stay beside Claude Code's, so a rule may name either. */
export function translate<Call extends Pick<ToolCall, 'tool' | 'input'>>(
  call: Call,
  equivalent: Equivalent | undefined,
): Call {
  if (!equivalent) return call;
  const input = { ...call.input };
  for (const [own, claudes] of Object.entries(equivalent.fields ?? {})) {
    if (own in call.input) input[claudes] = call.input[own];
  }
  return { ...call, tool: equivalent.tool, nativeTool: call.tool, input };
}

/** Exit 0, with no output at all when there is nothing to say. */
export function jsonReply(output: Fields): HookReply {
  const stdout = JSON.stringify(output);
  return { code: 0, stdout: stdout === '{}' ? '' : stdout, stderr: '' };
}

/** `nudgeEvents` has the CLI's name for each kind of event whose answer can add to what the model reads. */
export function passReply(
  event: HookEvent,
  { nudge, warning }: Extract<Answer, { kind: 'pass' }>,
  nudgeEvents: Partial<Record<HookEvent['kind'], string>>,
): HookReply {
  const hookEventName = (event.kind === 'result' && event.nativeEvent) || nudgeEvents[event.kind];
  return jsonReply({
    systemMessage: warning,
    hookSpecificOutput: nudge && hookEventName ? { hookEventName, additionalContext: nudge } : undefined,
  });
}

export function blockReply(reason: string): HookReply {
  // Codex and Gemini CLI run the call when stderr is empty.
  return { code: 2, stdout: '', stderr: reason.trim() || 'agent-guard stopped this call.' };
}
