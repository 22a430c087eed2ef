import { posix } from 'node:path';
import type { Reading } from '../reader';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck } from './check';
import { CHECKPOINT_OPTIONS, withCheckpoint } from './support/checkpoint-option';
import { deletedWork } from './support/deleted-work';
import { DISCARDING_VERBS, type Discard, discardOf } from './support/discards';
import { Earlier } from './support/earlier';
import { asGit, type GitCommand, gitCommands } from './support/git';
import { addedFiles, listed, lossOf, rootOf } from './support/losses';
import { isNamedTemp } from './support/places';

const NOUNS: Record<Discard['what'], string> = {
  edits: 'uncommitted changes',
  changes: 'uncommitted changes',
  untracked: 'untracked files',
  everything: 'uncommitted work',
  stashes: 'stashed work',
};

interface Look {
  reading: Reading;
  world: World;
  earlier: Earlier;
}

function findingFor(discard: Discard, git: GitCommand, { reading, world, earlier }: Look): Finding | undefined {
  const { command } = git;
  const { folder, what } = discard;
  const found = (detail: string): Finding => ({ subject: command.text, detail, situational: true });
  if (command.remote?.kind === 'throwaway' || earlier.saves(discard, git)) return undefined;
  if (folder && !command.fallbackCwd && isNewCopy(folder, reading, world)) return undefined;

  const unseen = found(`It discards any ${NOUNS[what]}, and the guard could not see what would be lost.`);
  // No look sees into submodules, but they are within the repository.
  const within = folder ?? (what === 'everything' ? undefined : git.folder);
  const root = within && !command.fallbackCwd ? rootOf(within, reading.git) : undefined;
  if (!within || !root) return unseen;
  const madeHere = earlier.makes(discard, command, within, world.realPath(within) === within ? root : within);
  const losing = (finding: Finding, loses: string[]): Finding =>
    madeHere ? finding : { ...finding, loses: [...loses, `${root}/.git`] };

  const names = folder && lossOf(discard, folder, git, reading.git);
  if (!folder || !names) return losing(unseen, [root]);
  const overwritten = addedFiles(git, discard, folder, reading.git).filter(
    (file) => world.kindOf(`${root}/${file}`) === 'file' && !names.includes(file),
  );
  const loses = pathsOf([...names, ...overwritten], what, world.realPath(folder), root);
  if (overwritten.length > 0)
    return losing(found(`It overwrites files that git does not track: ${listed(overwritten)}.`), loses);
  if (names.length > 0) return losing(found(`It discards ${NOUNS[what]}: ${listed(names)}.`), loses);
  return madeHere ? found(`It discards ${NOUNS[what]} made earlier in the same call.`) : undefined;
}

function pathsOf(names: string[], what: Discard['what'], folder: string, root: string): string[] {
  if (what === 'stashes') return [];
  // Without a .gitignore, or its latest lines, a `git clean` that follows takes more than could be seen.
  if (what === 'everything' || names.some((name) => /^"|(?:^|\/)\.gitignore$/.test(name))) return [root];
  return names.map((name) => posix.resolve(what === 'untracked' ? folder : root, name));
}

/** A repository that this call clones or copies holds no work of its own. */
function isNewCopy(folder: string, { folders, commands }: Reading, world: World): boolean {
  if (world.kindOf(folder) !== 'missing') return false;
  return isNamedTemp(folder, world) || (folders.has(folder) && commands.some((command) => asGit(command, 'clone')));
}

export const discardWork = defineCheck({
  id: 'discard-work',
  title: 'Discards uncommitted work or a stash',
  options: CHECKPOINT_OPTIONS,
  inspect(reading, { checkpoint }, world): Finding[] {
    const findings = deletedWork(reading, world);
    let earlier: Earlier | undefined;
    for (const git of gitCommands(reading.commands, DISCARDING_VERBS)) {
      const discard = discardOf(git, reading, world);
      if (!discard) continue;
      earlier ??= new Earlier(reading);
      const finding = findingFor(discard, git, { reading, world, earlier });
      if (finding) findings.push(finding);
    }
    return withCheckpoint(findings, checkpoint);
  },
});
