import { posix } from 'node:path';
import { secretAt } from '../secrets/files';
import { hintsAtSecret, isSecretVariable } from '../secrets/names';
import { type Command, type Effect, shown } from '../shell';
import { isWithin } from '../shell/paths';
import { hasUnknown, unknownParts } from '../shell/unknown';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { isExposed, loadsEnvFile } from './support/exposure';
import { recogniser } from './support/recogniser';

const printsCredential = recogniser({
  credential: [
    'gh|glab auth token',
    'gh|glab auth status -t|--show-token',
    'gcloud auth ... print-(access|identity)-token',
    'gcloud secrets versions access !--out-file',
    'az account get-access-token',
    'az keyvault secret show',
    'aws configure export-credentials',
    'aws configure get .*(secret_access_key|session_token)',
    'aws secretsmanager get-secret-value',
    'aws ssm get-parameters?(-by-path)? --with-decryption',
    'aws ecr get-login-password',
    'kubectl config view --raw|--flatten',
    'vault kv get',
    'heroku auth:token|config|pg:credentials:url|redis:credentials',
    'fly|flyctl auth token',
    'npm config get .*_auth(Token)?',
    'git credential fill',
    'security find-(generic|internet)-password -w|-g',
    'gpg --export-secret-keys|--export-secret-key !-o|--output',
  ],
});

function printsSecret(command: Command, isSecret: (variable: string) => boolean): boolean {
  const { name, args } = command;
  if (name === 'kubectl' && args.includes('get') && args.some((arg) => /^secrets?(?:\/|$)/.test(arg))) {
    return args.some((arg) => /^(?:-o=?|--output=)?(?:yaml|json)$|\.data\b/.test(arg));
  }
  if (name === 'printenv') return args.some(isSecret);
  if (name !== 'echo' && name !== 'printf') return !!printsCredential(command);
  const variables = args.filter(hasUnknown).flatMap(unknownParts);
  return variables.some((part) => isSecret(/^\$\{?(\w+)(?:\}|:?-.*)?$/.exec(shown(part))?.[1] ?? ''));
}

function leakOf(effect: Effect, copies: Set<string>, world: World): string | undefined {
  const { kind, path, counterpart, recursive, command, remote } = effect;
  if (kind === 'write' && counterpart) {
    const secret = secretAt({ path: counterpart, recursive: true }, world.home);
    if (secret || copies.has(counterpart)) copies.add(path);
    const staysAtHome =
      secretAt(effect, world.home) === 'account' ||
      (isWithin(path, posix.dirname(counterpart)) && !isWithin(path, world.workspace));
    return secret === 'account' && !staysAtHome
      ? `It copies the credentials in ${shown(counterpart)} to ${shown(path)}.`
      : undefined;
  }
  if ((kind !== 'read' && kind !== 'send') || remote?.kind === 'throwaway') return undefined;
  const isSecret = (file: string): boolean => copies.has(file) || !!secretAt({ path: file, recursive }, world.home);
  // Links are followed for file tools only: a look at the disk for each file of each command costs too much.
  if (!isSecret(path) && (command || !isSecret(world.realPath(path)))) return undefined;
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
