// `agent-guard checkpoints` and `agent-guard undo`, in a session and for the standalone guard.
import { LEFT_OUT_REASONS, rebuildableLast } from '@/common/checkpoints';
import { changesGit, fileChanges } from './changes';
import type { Checkpoints } from './checkpoints';
import { describeRestored, undoCommand } from './messages';
import { isWithinAny, toText } from './paths';
import { pathInCheckout, type Restored, restore } from './restore';
import type { Store } from './store';

const LISTED = 30;
const LISTED_LEFT_OUT = 20;

export type Command = { name: 'checkpoints' } | { name: 'undo'; checkpoint?: string; paths?: string[] };

/** `text` is what the command prints. */
export async function runCommand(
  checkpoints: Checkpoints,
  command: Command,
): Promise<{ text: string; undone?: Restored & { checkpoint: string } }> {
  if (command.name === 'checkpoints') return { text: listCheckpoints(checkpoints.store) };
  const { paths } = command;
  const checkpoint = command.checkpoint ?? (await lastDiffering(checkpoints, paths));
  const restored = await restore(checkpoints, { checkpoint, paths });
  const wayBack = `To take this back: ${undoCommand(restored.previous)}`;
  return {
    text: `Restored checkpoint ${checkpoint}. ${describeRestored(restored)}\n${wayBack}`,
    undone: { ...restored, checkpoint },
  };
}

function listCheckpoints(store: Store): string {
  const checkpoints = store.list(LISTED + 1);
  if (checkpoints.length === 0) return 'There are no checkpoints yet.';
  const lines = checkpoints.slice(0, LISTED).map(({ id, at, label }) => {
    const time = new Date(at).toLocaleString('sv');
    return `${id}  ${time}  ${label ? `Before: ${label}` : ''}`.trimEnd();
  });
  if (checkpoints.length > LISTED) lines.push('Older ones are not listed.');
  const leftOut = store.entries.leftOut().sort(rebuildableLast);
  if (leftOut.length > 0) lines.push('', 'Left out:');
  for (const { path, reason } of leftOut.slice(0, LISTED_LEFT_OUT))
    lines.push(`  ${toText(path)} ${LEFT_OUT_REASONS[reason]}`);
  if (leftOut.length > LISTED_LEFT_OUT) lines.push(`  And ${leftOut.length - LISTED_LEFT_OUT} more.`);
  return lines.join('\n');
}

/** Where `undo` goes when it is given no checkpoint: to the latest one in which anything, or these paths, differ. */
export async function lastDiffering(checkpoints: Checkpoints, paths?: string[]): Promise<string> {
  const { entries } = checkpoints.store;
  const present = await checkpoints.save({ full: true });
  const chosen = paths && new Set(paths.map(pathInCheckout));
  let later = present.number;
  for (const { number, id } of checkpoints.store.list().filter((each) => each.number < present.number)) {
    const changes = entries.between(number, later).filter(({ path }) => !chosen || isWithinAny(path, chosen));
    if (fileChanges(changes).length > 0 || changesGit(changes)) return id;
    later = number;
  }
  throw new Error('There is nothing to undo.');
}
