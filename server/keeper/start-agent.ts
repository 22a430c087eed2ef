import { existsSync, mkdirSync } from 'node:fs';
import type { KeeperStart } from '../protocol/launch';
import { copyHomeOnce } from '../sandbox/home';
import type { SharedLogins } from '../sandbox/logins';
import { checkOut } from '../workspace/checkout';
import { typeFirstPrompt } from './first-prompt';
import type { SessionWarden } from './git/warden';
import type { HookLiveness } from './hook-liveness';
import type { NetworkGate } from './network/network-gate';
import type { Rewind } from './rewind/rewind';
import type { Opened } from './set-up';
import { type SetUpParts, setUpProject } from './set-up-command';

export interface StartParts extends Opened, SetUpParts {
  env: Record<string, string>;
  git?: SessionWarden;
  logins: SharedLogins;
  network?: NetworkGate;
  rewind: Rewind;
  liveness: HookLiveness;
}

/** As the account: makes the checkout and sets it up, then starts the agent in the terminal. */
export async function startAgent({ launch, account }: KeeperStart, parts: StartParts): Promise<void> {
  const { paths, program, sandbox, checkoutSandbox, terminal, env, repo, logins, rewind, reporter, status, liveness } =
    parts;
  const { home, workspace } = program.launch;

  if (launch.checkout) {
    await copyHomeOnce(sandbox.description);
    logins.start();
    // The checkout counts too, as its submodules may be anywhere.
    parts.network?.setSettingUp(true);
    if (checkoutSandbox) {
      const step = existsSync(repo.state)
        ? 'The checkout is gone. Making a new one from what was pushed'
        : 'Checking out the project';
      status.set('starting', step);
      terminal.print(`\x1b[2m${step}…\x1b[0m\r\n`);
      const shell = checkoutSandbox.shell({ ...env, HOME: account.home });
      const base = await checkOut(repo, launch.checkout, paths.bundle, shell).finally(() => checkoutSandbox.close());
      parts.git?.checkedOut(base);
      reporter.report({ type: 'checked_out', ...base });
    }
    const settingUp = launch.shellOnly ? Promise.resolve() : setUpProject(launch.checkout, parts);
    await settingUp.finally(() => parts.network?.setSettingUp(false));
    rewind.start();
  } else {
    mkdirSync(workspace, { recursive: true });
  }

  if (launch.shellOnly) {
    terminal.print(
      'No agent is running. When you are done in the Shell tab, exit the shell and resume the session.\r\n',
    );
    return status.set('needs_you', 'Open for a shell, with no agent');
  }

  const { prepareHome, promptBox, signIn } = program.adapter.supervised;
  await prepareHome?.(program.launch, env);
  // With a lower priority, so that agents' builds cannot starve the keepers and the console.
  // The guarded shell lowers each command itself, and stays above them.
  const priority = program.adapter.cli || !launch.checkout ? ['nice'] : [];
  const agent = { command: [...priority, ...program.command], env: { ...env, ...program.wiring.env, PWD: workspace } };
  terminal.start(sandbox.enter(agent, workspace));

  // A program that was handed its prompt is idle only once it says so.
  if (!promptBox) return status.setInitial(launch.prompt?.trim() ? 'starting' : 'idle');
  if (!launch.checkout || signIn?.isSignedIn(home, launch.variables) === false) {
    status.setInitial('needs_you', `Sign in to ${program.adapter.name} in the terminal`);
  } else {
    status.setInitial('starting', `Starting ${program.adapter.name}`);
  }
  if (launch.checkout) await typeFirstPrompt({ promptBox, prompt: launch.prompt, terminal, status, liveness });
}
