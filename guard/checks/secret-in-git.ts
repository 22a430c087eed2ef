import { posix } from 'node:path';
import type { Effect, Reading } from '../reader';
import { secretAt } from '../secrets/files';
import { privateKeysIn, tokensIn } from '../secrets/shapes';
import { isWithin } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS } from './check';
import { type GitCommand, gitCommands } from './support/git';
import { listed, rootOf } from './support/losses';

/** Made up, or made to be public, as a browser's keys and most signed tokens in code are. */
const NO_SECRET = /example|test|fake|dummy|sample|your|here|placeholder|redacted|abcdef|123456|(.)\1{5}|^AIza|^eyJ/i;
const TEST_FILE = /(?:^|\/)(?:tests?|specs?|fixtures?|testdata|__\w+__)\/|[._](?:test|spec)\.|(?:^|\/)test_/;
const MOST_FILES = 10;
const MOST_COMMANDS = 20;

/** New files that the command would put in a commit, as paths from its folder. */
function filesTaken({ verb, options, folder }: GitCommand, { git }: Reading): string[] {
  const named = options.operands.map(String);
  const list = (args: string[]): string[] | undefined => (folder ? git(folder, args)?.split('\0') : undefined);
  if (verb === 'commit') return list(['diff', '--cached', '--name-only', '--relative', '--diff-filter=A', '-z']) ?? [];
  if (options.has('-n -u --update') || (named.length === 0 && !options.has('--all'))) return [];
  const ignoring = options.has('--force') ? [] : ['--exclude-standard'];
  return list(['ls-files', '--others', ...ignoring, '-z', '--', ...named]) ?? named;
}

/** A nudge about staging comes too late when the same call pushes. */
function pushedSecrets(reading: Reading, world: World): Finding[] {
  const commands = gitCommands(reading.commands, 'add commit push');
  const pushAt = commands.findLastIndex(({ verb }) => verb === 'push');
  const commitAt = commands.findLastIndex(({ verb }, index) => verb === 'commit' && index < pushAt);
  const files = commands
    .slice(0, Math.min(commitAt + 1, MOST_COMMANDS))
    .filter(({ verb }) => verb !== 'push')
    .flatMap((git) => filesTaken(git, reading))
    .filter((file) => !TEST_FILE.test(file) && secretAt({ path: posix.resolve(world.workspace, file) }, world.home));
  if (files.length === 0) return [];
  const detail = `It commits and pushes a file of secrets: ${listed([...new Set(files)])}.`;
  return [{ subject: commands[pushAt]?.command.text ?? '', detail, situational: true }];
}

function addsSecret({ path, counterpart }: Effect, { call, written }: Reading, world: World): boolean {
  const isCopy = counterpart && secretAt({ path: counterpart }, world.home);
  const { content, new_string: replacement, edits, command } = call.input;
  const ofTool = [content, replacement, edits && JSON.stringify(edits), call.tool === 'apply_patch' && command];
  const texts = [isCopy ? world.readText(counterpart.text) : written.get(path.text)?.fill(), ...ofTool];
  const secrets = texts
    .filter((text) => typeof text === 'string')
    .flatMap((text) => [...tokensIn(text).filter((token) => !NO_SECRET.test(token)), ...privateKeysIn(text)]);
  if (secrets.length === 0) return false;
  // An edit that keeps or removes a key adds none.
  const before = world.readText(path.text) ?? '';
  return secrets.slice(0, 100).some((secret) => !before.includes(secret));
}

function writtenSecrets(reading: Reading, world: World): Finding[] {
  const { workspace } = world;
  const { effects, git } = reading;
  return effects
    .filter(({ kind, path, remote }) => kind === 'write' && !remote && path.isKnown && isWithin(path.text, workspace))
    .slice(0, MOST_FILES)
    .flatMap((effect): Finding[] => {
      const name = effect.path.text.slice(workspace.length + 1);
      if (TEST_FILE.test(name) || !addsSecret(effect, reading, world)) return [];
      if (!rootOf(workspace, git) || git(workspace, ['check-ignore', '--', name])) return [];
      return [
        {
          subject: effect.path.text,
          detail: `It writes a key into ${name}, which git does not ignore.`,
          situational: true,
        },
      ];
    });
}

export const secretInGit = defineCheck({
  id: 'secret-in-git',
  title: 'Commits and pushes a file of secrets in one call, or writes a key into a file that git would take',
  options: NO_OPTIONS,
  inspect: (reading, _options, world) => [...pushedSecrets(reading, world), ...writtenSecrets(reading, world)],
});
