import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { styleText } from 'node:util';
import { spawnWhenPossible } from './spawn';
import { wrap } from './wrap';

/** As with an agent, only the folder carries over from one command to the next, which gets no descriptor 3 to hold open. */
const RUN_AND_TELL_FOLDER = 'trap "pwd >&3" EXIT; eval "set --; $1" 3>&-';
/**
 * Agent CLIs start each command in a process session of its own, which the kernel schedules apart from their hooks.
 * Here that would take its terminal from a command, so it runs only when the shell and its hook have nothing to do.
 */
const GIVE_WAY = '/usr/bin/chrt --idle --pid 0 $$ 2>/dev/null';
const SLOW_MS = 1000;

interface HookOutput {
  systemMessage?: string;
  hookSpecificOutput?: { permissionDecision?: string; permissionDecisionReason?: string; additionalContext?: string };
}

interface HookAnswer {
  refusal?: string;
  nudge?: string;
}

export function say(style: 'dim' | 'cyan' | 'yellow' | 'red', message: string): void {
  console.log(styleText(style, wrap(message, process.stdout.columns)));
}

function showNudge({ nudge }: HookAnswer): void {
  if (nudge) say('cyan', nudge);
}

/** Plays the part of an agent CLI: it speaks Claude Code's hook protocol and obeys the answers. */
export class GuardedShell {
  readonly #sessionId = randomUUID();
  readonly #workspace = process.cwd();
  #cwd = this.#workspace;
  #busy = false;

  constructor(
    private readonly hookCommand: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    // Ctrl-C is for the command, or the held hook, in the foreground.
    for (const signal of ['SIGINT', 'SIGQUIT']) process.on(signal, () => {});
  }

  get prompt(): string {
    return `${styleText('cyan', path.basename(this.#cwd))} $ `;
  }

  async announce(prompt: string): Promise<void> {
    showNudge(await this.#hook({ hook_event_name: 'UserPromptSubmit', prompt }));
  }

  async rest(): Promise<void> {
    if (this.#busy) await this.#hook({ hook_event_name: 'Stop' });
    this.#busy = false;
  }

  async run(command: string): Promise<void> {
    this.#busy = true;
    if (!existsSync(this.#cwd)) this.#cwd = existsSync(this.#workspace) ? this.#workspace : '/';
    const call = { tool_name: 'Bash', tool_input: { command }, tool_use_id: randomUUID() };
    const slow = setTimeout(
      () => say('dim', 'Waiting for approval in the Inbox. Ctrl-C withdraws the request.'),
      SLOW_MS,
    );
    const answer = await this.#hook({ hook_event_name: 'PreToolUse', ...call });
    clearTimeout(slow);
    if (answer.refusal) return say('yellow', answer.refusal);

    const begun = performance.now();
    const exitCode = await this.#execute(command);
    const result = { ...call, duration_ms: Math.round(performance.now() - begun) };
    showNudge(answer);
    const afterwards = await this.#hook(
      exitCode === 0
        ? { hook_event_name: 'PostToolUse', ...result, tool_response: {} }
        : { hook_event_name: 'PostToolUseFailure', ...result, error: `Exit code ${exitCode}` },
    );
    showNudge(afterwards);
  }

  async #execute(command: string): Promise<number> {
    const bash = await spawnWhenPossible(() =>
      spawn('/usr/bin/nice', ['/bin/bash', '-c', `${GIVE_WAY}; ${RUN_AND_TELL_FOLDER}`, 'bash', command], {
        cwd: this.#cwd,
        env: this.env,
        stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
      }),
    );
    // Read as it comes: a background job can keep the pipe open long after.
    (bash.stdio[3] as Readable).on('data', (folder: Buffer) => {
      this.#cwd = folder.toString().trimEnd();
    });
    const [code] = await once(bash, 'exit');
    await new Promise(setImmediate);
    bash.stdio[3]?.destroy();
    return code ?? 130;
  }

  async #hook(event: object): Promise<HookAnswer> {
    const hook = await spawnWhenPossible(() =>
      spawn('/bin/sh', ['-c', this.hookCommand], { cwd: '/', env: {} as NodeJS.ProcessEnv }),
    );
    hook.stdin
      .on('error', () => hook.stdin.destroy())
      .end(JSON.stringify({ session_id: this.#sessionId, cwd: this.#cwd, ...event }));
    const [stdout, stderr, [code]] = await Promise.all([text(hook.stdout), text(hook.stderr), once(hook, 'exit')]);
    if (code === 2 || code === null) return { refusal: stderr.trim() || 'Cancelled.' };
    const { systemMessage, hookSpecificOutput: output }: HookOutput = JSON.parse(stdout || '{}');
    if (systemMessage) say('red', systemMessage);
    return { refusal: output?.permissionDecision && output.permissionDecisionReason, nudge: output?.additionalContext };
  }
}
