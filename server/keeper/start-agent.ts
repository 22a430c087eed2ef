import { existsSync, mkdirSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, quote } from 'shlex';
import type { KeeperStart } from '../protocol/launch';
import { checkOut } from '../workspace/checkout';
import { typeFirstPrompt } from './first-prompt';
import type { HookLiveness } from './hook-liveness';
import type { Rewind } from './rewind/rewind';
import type { Opened } from './set-up';
import { type SetUpParts, setUpProject } from './set-up-command';

export interface StartParts extends Opened, SetUpParts {
  env: Record<string, string>;
  rewind: Rewind;
  liveness: HookLiveness;
}

/** As the account: makes the checkout and sets it up, then lets the terminal's process become the agent. */
export async function startAgent({ launch }: KeeperStart, parts: StartParts): Promise<void> {
  const { paths, program, terminal, env, repo, rewind, reporter, status, liveness } = parts;
  const { home, workspace } = program.launch;

  if (launch.checkout) {
    if (!existsSync(workspace)) {
      const step = existsSync(repo.state)
        ? 'The checkout is gone. Making a new one from what was pushed'
        : 'Checking out the project';
      status.set('starting', step);
      terminal.print(`\x1b[2m${step}…\x1b[0m\r\n`);
      reporter.report({ type: 'checked_out', ...(await checkOut(repo, launch.checkout, paths.bundle)) });
    }
    await setUpProject(launch.checkout, parts);
    rewind.start();
  } else {
    mkdirSync(workspace, { recursive: true });
  }

  const { prepareHome, promptBox, signIn } = program.adapter.supervised;
  await prepareHome?.(program.launch, launch.variables);
  await writeFile(paths.startScript, startScript(workspace, { ...env, ...program.wiring.env }, program.command));

  // A program that was handed its prompt is idle only once it says so.
  if (!promptBox) return status.setInitial(launch.prompt?.trim() ? 'starting' : 'idle');
  if (!launch.checkout || signIn?.isSignedIn(home, launch.variables) === false) {
    status.setInitial('needs_you', `Sign in to ${program.adapter.name} in the terminal`);
  } else {
    status.setInitial('starting', `Starting ${program.adapter.name}`);
  }
  if (launch.checkout) await typeFirstPrompt({ promptBox, prompt: launch.prompt, terminal, status, liveness });
}

/** It passes through a pipe, so variables reach neither the disk, an argument nor a root process. */
function startScript(workspace: string, env: Record<string, string>, command: string[]): string {
  return [
    `umask ${process.umask().toString(8)}`,
    `cd ${quote(workspace)} || exit`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quote(value)}`),
    `exec ${join(command)}\n`,
  ].join('\n');
}
