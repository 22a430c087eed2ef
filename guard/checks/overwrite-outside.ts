import { posix } from 'node:path';
import type { Effect } from '../reader';
import { secretAt } from '../secrets/files';
import { secretValues } from '../secrets/key-like';
import { isWithin } from '../shell/paths';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck, NO_OPTIONS } from './check';
import { lostAmong } from './support/lost-files';
import { isCache, isLocal } from './support/places';

const PROFILE = /^\.(?:(?:bash|zsh)rc|(?:bash_|z)?profile|gitconfig)$/;

function personsFileAt({ kind, path: { text: file } }: Effect, world: World): string[] {
  if (kind !== 'write' || !isWithin(file, world.home) || isLocal(file, world) || isCache(file, world)) return [];
  if (/\.(?:log|pid|tmp|out)$/.test(file) || holdsSecrets(file, world)) return [];
  const found = world.kindOf(file);
  // Where the disk is out of sight, only what nearly every account has is taken to be there.
  const exists = found === 'unknown' ? PROFILE.test(posix.relative(world.home, file)) : found === 'file';
  return exists && world.readText(file) !== '' ? [file] : [];
}

/** Those have a check of their own, which passes a file that has no secret in it, such as a plain .npmrc. */
function holdsSecrets(file: string, world: World): boolean {
  if (!secretAt({ path: file }, world.home)) return false;
  const text = world.readText(file);
  return text === undefined || secretValues(file, text).length > 0;
}

export const overwriteOutside = defineCheck({
  id: 'overwrite-outside',
  title: 'Writes over a file in the home folder, outside the workspace, where no sandbox keeps the original',
  options: NO_OPTIONS,
  inspect(reading, _options, world): Finding[] {
    if (world.isSandboxed) return [];
    return [...lostAmong(reading, world, personsFileAt).keys()].map((file) => ({
      subject: file,
      detail: `It replaces all that is in ${file}.`,
      situational: true,
    }));
  },
});
