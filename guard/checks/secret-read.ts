import { posix } from 'node:path';
import { type Command, type Effect, Value } from '../reader';
import { secretAt } from '../secrets/files';
import { hintsAtSecret, isSecretVariable } from '../secrets/names';
import { isWithin } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { isExposed, loadsEnvFile } from './support/exposure';

function printsSecret(command: Command, isSecret: (variable: string) => boolean): boolean {
  const { name, args } = command;
  if (name === 'kubectl' && command.argv.includes('get') && command.argv.some((arg) => /^secrets?(?:\/|$)/.test(arg))) {
    return command.argv.some((arg) => /^(?:-o=?|--output=)?(?:yaml|json)$|\.data\b/.test(arg));
  }
  if (name === 'printenv') return args.some((arg) => isSecret(arg.fill()));
  if (name !== 'echo' && name !== 'printf') return command.does('print-credential');
  const variables = args.flatMap((arg) => arg.unknowns);
  return variables.some((part) => isSecret(/^\$\{?(\w+)(?:\}|:?-.*)?$/.exec(part)?.[1] ?? ''));
}

function leakOf(effect: Effect, copies: Set<string>, world: World): string | undefined {
  const { kind, path, counterpart, recursive, command, remote } = effect;
  if (kind === 'write' && counterpart) {
    const secret = secretAt({ path: counterpart, recursive: true }, world.home);
    if (secret || copies.has(counterpart.text)) copies.add(path.text);
    const staysAtHome =
      secretAt(effect, world.home) === 'account' ||
      (isWithin(path.text, posix.dirname(counterpart.fill())) && !isWithin(path.text, world.workspace));
    return secret === 'account' && !staysAtHome ? `It copies the credentials in ${counterpart} to ${path}.` : undefined;
  }
  if ((kind !== 'read' && kind !== 'send') || remote?.kind === 'throwaway') return undefined;
  const isSecret = (file: Value): boolean => copies.has(file.text) || !!secretAt({ path: file, recursive }, world.home);
  // Links are followed for file tools only: a look at the disk for each file of each command costs too much.
  if (!isSecret(path) && (command || !isSecret(new Value(world.realPath(path.text))))) return undefined;
  if (kind === 'send') return `It sends ${pathOf(effect)} to another machine.`;
  return !command || isExposed(command) ? `It shows the secrets in ${pathOf(effect)}.` : undefined;
}

export const secretRead = defineCheck({
  id: 'secret-read',
  title: 'Shows or sends a .env file, a private key or a credential',
  options: NO_OPTIONS,
  inspect({ effects, commands }, _options, world): Finding[] {
    const findings: Finding[] = [];
    const copies = new Set<string>();
    for (const effect of effects) {
      const detail = leakOf(effect, copies, world);
      if (detail) findings.push({ subject: pathOf({ ...effect, path: effect.counterpart ?? effect.path }), detail });
    }
    let isSecret = isSecretVariable;
    for (const command of commands) {
      if (loadsEnvFile(command)) isSecret = (name) => name === name.toUpperCase() && hintsAtSecret(name);
      if (printsSecret(command, isSecret) && isExposed(command))
        findings.push({ subject: command.text, detail: 'It prints a credential.' });
    }
    return findings;
  },
});
