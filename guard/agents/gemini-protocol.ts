import { resolve } from 'node:path';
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

function readGeminiCall(fields: Fields, folder: string | undefined): ToolCall {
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
    case 'BeforeTool':
      return { conversationId, kind: 'call', call: readGeminiCall(fields, folder), callId: callIdOf(fields) };
    case 'AfterTool': {
      const call = readGeminiCall(fields, folder);
      return { conversationId, kind: 'result', call, callId: callIdOf(fields), ...endingOf(fields) };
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
  if (answer.kind === 'pass') return passReply(event, answer, NUDGE_EVENTS);
  if (event.kind !== 'call' || answer.kind === 'grant') return jsonReply({});
  if (answer.kind === 'block') return blockReply(answer.reason);
  // Its prompt shows the system message, not the reason.
  const systemMessage = answer.kind === 'ask' ? answer.reason : undefined;
  return jsonReply({ decision: answer.kind, reason: answer.reason, systemMessage });
}
