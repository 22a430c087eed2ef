import { connect } from 'node:net';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import type { Command } from '@/guard/checkpoints/commands';
import { type CommandReply, SESSION_VARIABLES } from '../protocol/session-commands';
import { print } from './output';
import { callerSettings } from './rules';

export function checkpoints(): Promise<void> {
  return perform(() => ({ name: 'checkpoints' }));
}

export function undo(words: string[]): Promise<void> {
  // Commander drops the `--`, which is all that tells a path from a checkpoint.
  const dashes = process.argv.indexOf('--');
  const files = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  const [checkpoint, ...more] = words.slice(0, words.length - files.length);
  if (more.length > 0) throw new Error('Put paths after `--`: agent-guard undo [CHECKPOINT] [-- PATH…]');
  return perform((root) => {
    const paths = files.map((file) => fromTop(root, file));
    return { name: 'undo', checkpoint, paths: paths.length > 0 ? paths : undefined };
  });
}

/** As in git, a path that starts with `:/` is from the top of the checkout. */
function fromTop(root: string, file: string): string {
  if (file.startsWith(':/')) return file.slice(':/'.length) || '.';
  return path.relative(root, path.resolve(callerSettings().folder, file)) || '.';
}

async function perform(commandIn: (root: string) => Command): Promise<void> {
  const { [SESSION_VARIABLES.socket]: socket, [SESSION_VARIABLES.checkout]: root } = process.env;
  const text = socket && root ? await askKeeper(socket, commandIn(root)) : await runHere(commandIn);
  print(text);
}

async function askKeeper(socket: string, command: Command): Promise<string> {
  const reply = (await json(connect(socket).end(JSON.stringify(command)))) as CommandReply;
  if ('failure' in reply) throw new Error(reply.failure);
  return reply.text;
}

async function runHere(commandIn: (root: string) => Command): Promise<string> {
  const { runCommand } = await import('@/guard/checkpoints/commands');
  const { findCheckpoints } = await import('@/guard/standalone/checkpoints');
  const found = findCheckpoints(callerSettings());
  try {
    return (await runCommand(found, commandIn(found.root))).text;
  } finally {
    await found.close();
  }
}
