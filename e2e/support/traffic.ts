import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { hookCommand } from '@/guard/hook/command';
import { ROOT, type TestConsole } from './console';

export interface HookCall {
  command: string;
  code: number;
  stdout: string;
  ms: number;
}

/** The command line that a session's agent runs as its hook. */
export function sessionHook(app: TestConsole, sessionId: string): string {
  return hookCommand({ shim: path.join(ROOT, 'dist/shim.pl'), socket: app.layout.session(sessionId).hookSocket });
}

/** Asks a session's keeper about a command, as its agent would. Nothing is run. */
export function callHook(app: TestConsole, sessionId: string, command: string): Promise<HookCall> & { pid: number } {
  const begun = performance.now();
  const hook = spawn('/bin/sh', ['-c', sessionHook(app, sessionId)], { stdio: ['pipe', 'pipe', 'ignore'] });
  hook.stdin.end(
    JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
      tool_use_id: randomUUID(),
    }),
  );
  const answered = Promise.all([text(hook.stdout), once(hook, 'exit')]).then(([stdout, [code]]) => ({
    command,
    code,
    stdout,
    ms: performance.now() - begun,
  }));
  return Object.assign(answered, { pid: hook.pid as number });
}

/** Steady calls, one after another, until stopped. */
export function startTraffic(
  app: TestConsole,
  sessionId: string,
  commandAt: (index: number) => string,
): { calls: HookCall[]; stop(): Promise<HookCall[]> } {
  const calls: HookCall[] = [];
  let stopped = false;
  const done = (async () => {
    while (!stopped && calls.length < 10_000) {
      calls.push(await callHook(app, sessionId, commandAt(calls.length)));
      await setTimeout(25);
    }
    return calls;
  })();
  return {
    calls,
    stop: () => {
      stopped = true;
      return done;
    },
  };
}
