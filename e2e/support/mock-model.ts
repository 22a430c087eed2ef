import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { MODEL_APIS, type ModelApi, ROUTING, type Step, type Turn } from './model-apis';

/**
 * A scripted model on loopback for the real Claude Code, Codex and Gemini CLI.
 *
 *   const model = await startMockModel();
 *   const task = model.script([bash('touch a'), write('b.txt', 'text')]);
 *   // Store `model.variables('claude')` for the person, and launch with `task.prompt`.
 *   await task.finished;
 *   expect(task.results[0]).toContain('agent-guard');
 */
export interface Task {
  /** The model follows the script once a conversation holds this text. */
  prompt: string;
  /** For each step, all that the model was sent in answer: the tool's result, a refusal, a nudge. */
  results: string[];
  /** The latest request in full, instructions and earlier turns included. */
  context: string;
  /** Resolves once the last step's result has arrived. */
  finished: Promise<void>;
}

interface Script extends Task {
  id: string;
  steps: Step[];
  finish(): void;
}

export const bash = (command: string): Step => ({ kind: 'bash', command });
/** Gemini CLI and Codex take a relative path; so does Claude Code, for a new file. */
export const write = (path: string, content: string): Step => ({ kind: 'write', path, content });
/** Hands another task to a sub-agent. Codex does not wait for it, so await that task too. */
export const subagent = (task: Task, type?: string): Step => ({ kind: 'subagent', prompt: task.prompt, type });
/** Any tool, in its CLI's own spelling. */
export const tool = (name: string, input: object | string): Step => ({ kind: 'tool', name, input });

export const MOCK_KEY = 'mock-key-0123456789-abcdefghij';

/** Every string in a value, so that tests match text and not its JSON escapes. */
function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  return value && typeof value === 'object' ? Object.values(value).map(textIn).join('\n') : '';
}

export type MockModel = Awaited<ReturnType<typeof startMockModel>>;

export async function startMockModel() {
  const scripts: Script[] = [];
  let thinkingMs = 0;
  const requests: { url: string; body: string }[] = [];

  /** The script of the latest prompt, leaving out those that this conversation handed to a sub-agent. */
  function scriptFor(conversation: string): Script | undefined {
    const present = scripts.filter(({ prompt }) => conversation.includes(prompt));
    const delegated = present.flatMap(({ steps }) => steps.flatMap((s) => (s.kind === 'subagent' ? s.prompt : [])));
    return present
      .filter(({ prompt }) => !delegated.includes(prompt))
      .sort((a, b) => conversation.lastIndexOf(a.prompt) - conversation.lastIndexOf(b.prompt))
      .at(-1);
  }

  function nextTurn(api: ModelApi, body: unknown): Turn {
    const items = api.conversation(body);
    const conversation = textIn(items);
    const script = api.offersTools(body) ? scriptFor(conversation) : undefined;
    if (!script) return { text: 'Ready.' };
    const callId = (index: number) => `toolu_${script.id}_${index}_`;
    const done = script.steps.findLastIndex((_, index) => conversation.includes(callId(index))) + 1;
    if (done > 0) script.results[done - 1] ??= textIn(items.slice(items.findLastIndex(api.isFromModel) + 1));
    script.context = textIn(body);
    const step = script.steps[done];
    if (step) return { id: callId(done), step };
    script.finish();
    return { text: 'Done.' };
  }

  const server = createServer(async (request, response) => {
    const url = request.url ?? '';
    const body = await text(request).catch(() => '');
    requests.push({ url, body });
    const api = MODEL_APIS.find(({ path }) => path.test(url));
    // Gemini CLI first asks which of its models should take the prompt.
    if (url.endsWith(':generateContent')) return response.end(JSON.stringify(ROUTING));
    if (!api || !body) return response.writeHead(404).end('{}');
    if (!textIn(request.headers).includes(MOCK_KEY)) return response.writeHead(401).end('{}');
    const parsed = JSON.parse(body);
    await setTimeout(thinkingMs);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of api.answer(nextTurn(api, parsed), parsed)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url,
    requests,
    /** The variables that sign a CLI in to this model. */
    variables: (agent: 'claude' | 'codex' | 'gemini'): Record<string, string> =>
      ({
        claude: { ANTHROPIC_API_KEY: MOCK_KEY, ANTHROPIC_BASE_URL: url },
        codex: { OPENAI_API_KEY: MOCK_KEY, OPENAI_BASE_URL: `${url}/v1` },
        gemini: { GEMINI_API_KEY: MOCK_KEY, GOOGLE_GEMINI_BASE_URL: url },
      })[agent],
    /** From now on each answer takes this long. */
    thinkFor(ms: number): void {
      thinkingMs = ms;
    },
    script(steps: Step[], prompt?: string): Task {
      const id = crypto.randomUUID().slice(0, 8);
      let finish = () => {};
      const finished = new Promise<void>((resolve) => {
        finish = resolve;
      });
      const script = { id, steps, prompt: prompt ?? `Do task ${id}`, results: [], context: '', finished, finish };
      scripts.push(script);
      return script;
    },
    async close(): Promise<void> {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
