import type { Effect, Reading } from '../../reader';
import { fixedPart } from '../../shell/paths';
import type { Finding } from '../../types';
import type { World } from '../../world';
import { makesWork } from './earlier';
import { changed, listed } from './losses';

/** Not worth starting git for. */
const GENERATED =
  /\/(?:node_modules|dist|build|target|coverage|__pycache__|\.venv|\.next)(?:\/|$)|\.(?:pyc|o|log|tmp)$/;

/** Deleting a folder of sources is everyday work, so this speaks up only when it sees changes that would go with it. */
export function deletedWork({ effects, commands, git }: Reading, world: World): Finding[] {
  const { workspace } = world;
  const deletes = effects.filter((effect) => deletesSources(effect, world));
  if (deletes.length === 0) return [];
  const paths = deletes.flatMap(({ path }) =>
    ['', '/**'].map((end) => `:(glob)${path.text.slice(workspace.length + 1)}${end}`),
  );
  const loss = changed({ what: 'changes', paths }, workspace, git);
  if (!loss?.length) return [];

  const subject = [...new Set(deletes.map(({ command }) => command?.text))].join('; ');
  const finding = { subject, detail: `It deletes uncommitted changes: ${listed(loss)}.`, situational: true };
  const addsWork = effects.some(({ kind }) => kind === 'write') || commands.some(makesWork);
  return [addsWork ? finding : { ...finding, loses: deletes.map(({ path }) => world.realPath(fixedPart(path.text))) }];
}

function deletesSources({ kind, path, recursive, remote, counterpart, ifCdFails }: Effect, world: World): boolean {
  if (kind !== 'delete' || !recursive || remote || counterpart || ifCdFails || !path.isKnown) return false;
  if (!path.text.startsWith(`${world.workspace}/`) || GENERATED.test(path.text.slice(world.workspace.length)))
    return false;
  return world.kindOf(fixedPart(path.text)) === 'folder';
}
