// How each CLI's model API spells a conversation, a tool call and a streamed reply.

export type Step =
  | { kind: 'bash'; command: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'subagent'; prompt: string; type?: string; background?: boolean }
  | { kind: 'tool'; name: string; input: object | string; namespace?: string };

export type Turn = { id: string; step: Step } | { text: string };

export interface ModelApi {
  path: RegExp;
  conversation(body: any): any[];
  isFromModel(item: any): boolean;
  /** False for a CLI's side requests, such as naming the conversation. */
  offersTools(body: any): boolean;
  /** The streamed events of one turn. */
  answer(turn: Turn, body: any): any[];
}

type Spelling = { [K in Exclude<Step['kind'], 'tool'>]: (step: Extract<Step, { kind: K }>) => NativeCall };
type NativeCall = { name: string; input: object | string; namespace?: string };

const spell = (spelling: Spelling, step: Step): NativeCall =>
  step.kind === 'tool' ? step : spelling[step.kind](step as never);

const CLAUDE: Spelling = {
  bash: ({ command }) => ({ name: 'Bash', input: { command } }),
  write: ({ path, content }) => ({ name: 'Write', input: { file_path: path, content } }),
  subagent: ({ prompt, type = 'general-purpose', background = false }) => ({
    name: 'Agent',
    input: { description: 'Delegate', prompt, subagent_type: type, run_in_background: background },
  }),
};

const anthropic: ModelApi = {
  path: /\/v1\/messages(\?|$)/,
  conversation: (body) => body.messages,
  isFromModel: (message) => message.role === 'assistant',
  offersTools: (body) => body.tools?.length > 0,
  answer(turn, body) {
    const call = 'step' in turn && spell(CLAUDE, turn.step);
    const [block, delta] = call
      ? [
          { type: 'tool_use', id: turn.id, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', ...turn },
        ];
    const usage = { input_tokens: 10, output_tokens: 5 };
    const id = `msg_${crypto.randomUUID()}`;
    return [
      {
        type: 'message_start',
        message: { id, type: 'message', role: 'assistant', model: body.model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

const CODEX: Spelling = {
  bash: ({ command }) => ({ name: 'exec_command', input: { cmd: command } }),
  write: ({ path, content }) => ({
    name: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`,
  }),
  subagent: ({ prompt }) => ({
    namespace: 'collaboration',
    name: 'spawn_agent',
    input: { task_name: `task_${Date.now()}`, message: prompt, fork_turns: 'none' },
  }),
};

function codexItem(turn: Turn): object {
  if ('text' in turn)
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: turn.text }] };
  const { name, namespace, input } = spell(CODEX, turn.step);
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: turn.id, name, input }
    : { type: 'function_call', call_id: turn.id, name, namespace, arguments: JSON.stringify(input) };
}

const openai: ModelApi = {
  path: /\/v1\/responses$/,
  conversation: (body) => body.input,
  isFromModel: (item) => item.role === 'assistant' || /_call$/.test(item.type),
  offersTools: (body) => !body.text?.format,
  answer(turn) {
    const id = `resp_${crypto.randomUUID()}`;
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: codexItem(turn) },
      { type: 'response.completed', response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } },
    ];
  },
};

const GEMINI: Spelling = {
  bash: ({ command }) => ({ name: 'run_shell_command', input: { command } }),
  write: ({ path, content }) => ({ name: 'write_file', input: { file_path: path, content } }),
  subagent: ({ prompt, type = 'generalist' }) => ({ name: 'invoke_agent', input: { agent_name: type, prompt } }),
};

const google: ModelApi = {
  path: /:streamGenerateContent/,
  conversation: (body) => body.contents,
  isFromModel: (content) => content.role === 'model',
  offersTools: (body) => body.tools?.length > 0,
  answer(turn, body) {
    let part: object = turn;
    if ('step' in turn) {
      const { name, input } = spell(GEMINI, turn.step);
      part = { functionCall: { id: turn.id, name, args: input } };
    } else if (JSON.stringify(body.tools ?? []).includes('"name":"complete_task"')) {
      // A sub-agent ends with this call, not with text.
      part = { functionCall: { name: 'complete_task', args: { result: { response: turn.text } } } };
    }
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const choice = JSON.stringify({ complexity_reasoning: '', complexity_score: 90, reasoning: '', model_choice: 'pro' });
export const ROUTING = google.answer({ text: choice }, {})[0];

export const MODEL_APIS = [anthropic, openai, google];
