import * as z from 'zod';
import type { Reading } from '../shell';
import type { Finding } from '../types';
import type { World } from '../world';
import { defineCheck } from './check';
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
  checkpoint: boolean;
  earlier: Earlier;
}

function findingFor(
  discard: Discard,
  git: GitCommand,
  { reading, world, checkpoint, earlier }: Look,
): Finding | undefined {
  const { command } = git;
  const { folder, what } = discard;
  const found = (detail: string): Finding => ({ subject: command.text, detail, situational: true });
  if (command.remote?.kind === 'throwaway' || earlier.saves(discard, git)) return undefined;
  if (folder && !command.fallbackCwd && isNewCopy(folder, reading, world)) return undefined;

  const root = folder && !command.fallbackCwd ? rootOf(folder, reading.git) : undefined;
  const loss = folder && root ? lossOf(discard, folder, git, reading.git) : undefined;
  if (!folder || !root || !loss)
    return found(`It discards any ${NOUNS[what]}, and the guard could not see what would be lost.`);
  const overwritten = addedFiles(git, discard, folder, reading.git).filter(
    (file) => world.kindOf(`${root}/${file}`) === 'file' && !loss.names.includes(file),
  );
  // They may be ignored files, which a checkpoint leaves out.
  if (overwritten.length > 0)
    return found(`It overwrites files that git does not track: ${listed({ ...loss, names: overwritten })}.`);
  const madeHere = earlier.makes(discard, command, folder, world.realPath(folder) === folder ? root : folder);
  if (loss.names.length === 0)
    return madeHere ? found(`It discards ${NOUNS[what]} made earlier in the same call.`) : undefined;
  const finding = found(`It discards ${NOUNS[what]}: ${listed(loss)}.`);
  return checkpoint && loss.savable && !madeHere ? { ...finding, recoverableIn: root } : finding;
}

/** A repository that this call clones or copies holds no work of its own. */
function isNewCopy(folder: string, { folders, commands }: Reading, world: World): boolean {
  if (world.kindOf(folder) !== 'missing') return false;
  return isNamedTemp(folder, world) || (folders.has(folder) && commands.some((command) => asGit(command, 'clone')));
}

export const discardWork = defineCheck({
  id: 'discard-work',
  title: 'Discards uncommitted work or a stash',
  options: z.strictObject({
    checkpoint: z
      .boolean()
      .default(true)
      .describe(
        'In a console session, save a checkpoint and let the call run, where that would hold all that is lost.',
      ),
  }),
  inspect(reading, { checkpoint }, world): Finding[] {
    const findings = deletedWork(reading, world, checkpoint);
    let earlier: Earlier | undefined;
    for (const git of gitCommands(reading.commands, DISCARDING_VERBS)) {
      const discard = discardOf(git, reading, world);
      if (!discard) continue;
      earlier ??= new Earlier(reading);
      const finding = findingFor(discard, git, { reading, world, checkpoint, earlier });
      if (finding) findings.push(finding);
    }
    return findings;
  },
});
