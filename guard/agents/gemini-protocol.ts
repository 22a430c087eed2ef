import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { type Fields, fieldsOf, isRecord, textOf } from '../json';
import type { ToolCall } from '../types';
import type { Answer, Ending, HookEvent, HookReply } from './adapter';
import { pathOpened } from './gemini-paths';
import {
  blockReply,
  callIdOf,
  callOf,
  type Equivalent,
  failure,
  jsonReply,
  openPayload,
  passReply,
  startOf,
  translate,
} from './payload';

const GREP: Equivalent = { tool: 'Grep', fields: { dir_path: 'path', include_pattern: 'glob' } };
const TOOLS = new Map<string, Equivalent>([
  ['run_shell_command', { tool: 'Bash', fields: { is_background: 'run_in_background' } }],
  ['read_file', { tool: 'Read' }],
  ['write_file', { tool: 'Write' }],
  ['replace', { tool: 'Edit', fields: { allow_multiple: 'replace_all' } }],
  ['glob', { tool: 'Glob', fields: { dir_path: 'path' } }],
  ['grep_search', GREP],
  ['search_file_content', GREP],
  ['web_fetch', { tool: 'WebFetch' }],
  ['google_web_search', { tool: 'WebSearch' }],
  ['write_todos', { tool: 'TodoWrite' }],
  ['ask_user', { tool: 'AskUserQuestion' }],
  ['activate_skill', { tool: 'Skill', fields: { name: 'skill' } }],
  ['invoke_agent', { tool: 'Agent', fields: { agent_name: 'subagent_type' } }],
]);

/** Gemini CLI drops context that is given before a call. */
const NUDGE_EVENTS = { result: 'AfterTool', prompt: 'BeforeAgent' };

const CALL_DIALOGS: unknown[] = ['edit', 'exec'];

export function readGeminiCall(fields: Fields, folder: string | undefined): ToolCall {
  const own = callOf(fields, folder);
  const mcp = fields.mcp_context;
  if (isRecord(mcp)) return translate(own, { tool: `mcp__${mcp.server_name}__${mcp.tool_name}` });
  const call = translate(own, TOOLS.get(own.tool));
  if (own.tool === 'run_shell_command') call.cwd = resolve(own.cwd, textOf(own.input.dir_path) ?? '');
  if (call.nativeTool && typeof own.input.file_path === 'string')
    call.input.file_path = pathOpened(own.input.file_path, own.cwd);
  // The addresses to fetch are somewhere in the prompt.
  if (own.tool === 'web_fetch')
    call.input.url ??= textOf(own.input.prompt)
      ?.match(/https?:\/\/\S+/g)
      ?.join('\n');
  return call;
}

function withAbsolutePath({ input, cwd }: ToolCall): Fields {
  return typeof input.file_path === 'string' ? { ...input, file_path: resolve(cwd, input.file_path) } : input;
}

/** The same for a call and its result, even where the reply to the call has made its path absolute. */
function idOf(call: ToolCall): string {
  return callIdOf({ tool_name: call.tool, tool_input: withAbsolutePath(call) });
}

/** Where nothing is at an edit's relative path, Gemini CLI searches for a file that ends so, and no rule saw that one. */
function wouldSearch({ nativeTool, input, cwd }: ToolCall): boolean {
  const path = textOf(input.file_path) ?? '';
  return nativeTool === 'replace' && input.old_string !== '' && !isAbsolute(path) && !existsSync(resolve(cwd, path));
}

function endingOf({ tool_name: tool, tool_response: response }: Fields): Ending {
  const { error, llmContent, returnDisplay } = fieldsOf(response);
  if (isRecord(error)) return failure(error.message);
  // A command's exit code is only in the text for the model, after the output.
  const end = tool === 'run_shell_command' ? textOf(llmContent)?.slice(-300) : undefined;
  const code = end?.match(/^Exit Code: ([1-9]\d*)$/m)?.[1];
  return code ? failure(`Exit code ${code}\n${textOf(returnDisplay) ?? ''}`.trimEnd()) : { outcome: 'ok' };
}

export function readGeminiEvent(payload: unknown, folder?: string): HookEvent {
  const { fields, event } = openPayload(payload, 'BeforeTool');
  const conversationId = textOf(fields.session_id);
  switch (event) {
    case 'BeforeTool': {
      const call = readGeminiCall(fields, folder);
      return { conversationId, kind: 'call', call, callId: idOf(call) };
    }
    case 'AfterTool': {
      const call = readGeminiCall(fields, folder);
      return { conversationId, kind: 'result', call, callId: idOf(call), ...endingOf(fields) };
    }
    case 'SessionStart':
      return startOf(fields);
    case 'BeforeAgent':
      return { conversationId, kind: 'prompt', text: textOf(fields.prompt) ?? '' };
    case 'Notification': {
      const aboutCall = CALL_DIALOGS.includes(fieldsOf(fields.details).type);
      return { conversationId, kind: 'waiting', text: 'Gemini CLI needs your answer', aboutCall };
    }
    case 'AfterAgent':
      return { conversationId, kind: 'turn_end' };
    default:
      return { conversationId, kind: 'other' };
  }
}

export function geminiReply(event: HookEvent, answer: Answer): HookReply {
  if (answer.kind === 'pass' && event.kind === 'call' && wouldSearch(event.call)) {
    const hookSpecificOutput = { hookEventName: 'BeforeTool', tool_input: withAbsolutePath(event.call) };
    return jsonReply({ systemMessage: answer.warning, hookSpecificOutput });
  }
  if (answer.kind === 'pass') return passReply(event, answer, NUDGE_EVENTS);
  if (event.kind !== 'call' || answer.kind === 'grant') return jsonReply({});
  if (answer.kind === 'block') return blockReply(answer.reason);
  // Its prompt shows the system message, not the reason.
  const systemMessage = answer.kind === 'ask' ? answer.reason : undefined;
  return jsonReply({ decision: answer.kind, reason: answer.reason, systemMessage });
}
