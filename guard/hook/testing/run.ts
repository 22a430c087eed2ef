import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

interface Options {
  input?: string | Buffer;
  /** Leaves standard input open. */
  neverClose?: boolean;
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts a shell command as an agent CLI starts its hook. */
export function start(command: string, { input = '', neverClose, cwd, env }: Options = {}) {
  const child = spawn('/bin/sh', ['-c', command], { cwd, env: { PATH: '/usr/bin:/bin', ...env } as any });
  child.stdin.on('error', () => {}).write(input);
  if (!neverClose) child.stdin.end();
  const done = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]) => ({ code: code as number | null, stdout, stderr }),
  );
  return { child, done };
}

export function run(command: string, options?: Options) {
  return start(command, options).done;
}
