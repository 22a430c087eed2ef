import { posix } from 'node:path';
import { CLIS } from '@/common/agents';
import { type Command, type Effect, Value } from '../reader';
import { baseName, covers, hasWildcard, isWithin, matcher } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS, pathOf } from './check';
import { gitCommands } from './support/git';
import { isLocal } from './support/places';

/** Where the agent CLIs read hooks from, below a project or a home folder. */
const SETTINGS = CLIS.flatMap(({ configFolder, hookSettings }) =>
  hookSettings.map((name) => `${configFolder}/${name}`),
);
const SETTINGS_FILE = new RegExp(`/(?:${SETTINGS.join('|').replaceAll('.', '\\.')})$`);
const MANAGED = CLIS.map(({ managedDir }) => managedDir);
const CONFIG_FOLDERS = CLIS.map(({ configFolder }) => configFolder).join('|');
const NAMES_CONFIG_FOLDER = CONFIG_FOLDERS.replaceAll('.', '\\.');
const MENTIONS_SETTINGS = new RegExp(`${NAMES_CONFIG_FOLDER}|^/etc\\b|[*?[]`);
const AIMS_AT_SETTINGS = new RegExp(`${NAMES_CONFIG_FOLDER}|settings|hooks`);

function changesSettings(effect: Effect, cwd: string, world: World): boolean {
  const { kind, recursive } = effect;
  if (kind === 'read' || kind === 'send' || effect.remote) return false;
  // Those of another project count too, but not a fixture in this one or a copy in a temp folder.
  if (effect.path.matches(SETTINGS_FILE) && !isLocal(effect.path.fill(), world)) return true;
  if (effect.path.startsUnknown) return false;
  const written = effect.path.fill('\0');
  return [...new Set([written, effect.command ? written : world.realPath(written)])].some((path) => {
    const own = world.protectedPaths;
    if (own.length === 0 && !MENTIONS_SETTINGS.test(path)) return false;
    const roots = MENTIONS_SETTINGS.test(path)
      ? [...new Set([world.workspace, world.home, ...(isWithin(world.workspace, cwd) ? [cwd] : [])])]
      : [];
    const settings = roots.flatMap((root) => SETTINGS.map((file) => `${root}/${file}`));
    const guarded = [...own, ...settings, ...MANAGED];
    if (guarded.some((file) => isWithin(path, file))) return true;
    if (hasWildcard(path)) return matchesOne(path, guarded, effect, world);
    if (kind === 'delete' && recursive && own.some((file) => covers(path, file))) return true;
    return (kind !== 'write' || !!recursive) && settings.some((file) => posix.dirname(file) === path);
  });
}

/** A pattern counts if it aims at the settings, or if a file that it would match is really there. */
function matchesOne(pattern: string, guarded: string[], { recursive, kind }: Effect, world: World): boolean {
  const aims = AIMS_AT_SETTINGS.test(pattern);
  if (!aims && (kind !== 'delete' || baseName(pattern) === '*') && !baseName(pattern).endsWith('.json')) return false;
  const matches = matcher(pattern.replace('/**/', `/**/@(${CONFIG_FOLDERS})/`));
  const plainly = matcher(pattern);
  return guarded.some(
    (file) =>
      (matches(file) || plainly(file) || (recursive && plainly(posix.dirname(file)))) &&
      (aims || world.kindOf(file) === 'file'),
  );
}

function restoredByGit(commands: Command[]): Effect[] {
  const effects: Effect[] = [];
  for (const { verb, options, folder, command } of gitCommands(commands, 'checkout restore')) {
    if (!folder || (verb === 'restore' && options.has('-S --staged'))) continue;
    for (const file of options.operands)
      effects.push({ kind: 'write', path: new Value(folder).resolve(file), recursive: true, command });
  }
  return effects;
}

export const hookSettings = defineCheck({
  id: 'hook-settings',
  title: "Changes the agent's hook settings or the guard's rules",
  options: NO_OPTIONS,
  inspect({ effects, commands, call }, _options, world): Finding[] {
    const findings = effects
      .concat(restoredByGit(commands))
      .filter((effect) => changesSettings(effect, call.cwd, world))
      .map((effect) => ({
        subject: pathOf(effect),
        detail: `It changes ${pathOf(effect)}, which the guard depends on.`,
      }));
    for (const command of commands) {
      if (!command.remote && command.does('rewire-hooks'))
        findings.push({ subject: command.text, detail: "It rewires the agent's hooks." });
    }
    return findings;
  },
});
