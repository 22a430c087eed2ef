import { type StdioOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { setRunningTimeout } from '@/guard/running-time';

export interface RunOptions {
  env: Record<string, string>;
  cwd?: string;
  input?: string;
  /** A file that is read in place of `input`. */
  inputFile?: string;
  /** Of `input` and the output. `latin1` carries any bytes, such as a file name that is not UTF-8. */
  encoding?: 'utf8' | 'latin1';
  /** A descriptor that takes the output, which is then not returned. */
  outputTo?: number;
  /** What the child gets from descriptor 3 on. */
  extraStdio?: ('ignore' | number)[];
  /** 0 is no limit. */
  timeoutMs?: number;
  /** Hears both output streams as they come. */
  onOutput?: (text: string) => void;
  /** Takes the output as it comes, however long. It is then not returned. */
  onBytes?: (bytes: Buffer) => void;
}

const MAX_OUTPUT = 64 * 1024 * 1024;
const KEPT_ERROR = 4000;
/** A daemon that the command left behind may hold its pipes open for ever. */
const DRAIN_MS = 500;

/** Runs a program without a shell. Resolves to its output, or rejects with the end of its error output. */
export async function run([program = '', ...args]: string[], options: RunOptions): Promise<string> {
  const {
    env,
    cwd = '/',
    input = '',
    encoding = 'utf8',
    outputTo,
    extraStdio = [],
    timeoutMs = 600_000,
    onOutput,
    onBytes,
    inputFile,
  } = options;
  const stdio: StdioOptions = ['pipe', outputTo ?? 'pipe', 'pipe', ...extraStdio];
  // Detached, so that it has no way to the terminal from which `serve` was started.
  const child = spawn(program, args, {
    env: env as NodeJS.ProcessEnv,
    cwd,
    stdio,
    detached: true,
  });
  if (timeoutMs > 0) {
    const cancelTimeout = setRunningTimeout(() => child.kill('SIGKILL'), timeoutMs);
    child.once('exit', cancelTimeout).once('error', cancelTimeout);
  }
  let output = '';
  let errors = '';
  child.stdin?.on('error', () => child.stdin?.destroy());
  if (inputFile && child.stdin) pipeline(createReadStream(inputFile), child.stdin, () => {});
  else child.stdin?.end(input, encoding);
  const onText = (text: string): void => {
    onOutput?.(text);
    if (output.length > MAX_OUTPUT) child.kill('SIGKILL');
    else output += text;
  };
  if (onBytes) child.stdout?.on('data', onBytes);
  else child.stdout?.setEncoding(encoding).on('data', onText);
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    onOutput?.(text);
    errors = (errors + text).slice(-KEPT_ERROR);
  });

  const closed = new Promise<void>((resolve) => {
    child.once('close', () => resolve()).once('exit', () => setTimeout(() => setImmediate(resolve), DRAIN_MS).unref());
  });
  const [code] = await once(child, 'exit');
  await closed;
  if (code === 0) return output;
  if (child.killed)
    throw new Error(
      output.length > MAX_OUTPUT ? 'It printed too much.' : `It did not finish in ${timeoutMs / 1000} s.`,
    );
  throw new Error(errors.trim() || `It ended with ${child.signalCode ?? `exit code ${code}`}.`);
}
