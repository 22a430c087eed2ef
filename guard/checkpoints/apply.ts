import {
  chmodSync,
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import type { Contents } from './contents';
import type { Change, Entry } from './entries';
import { Pace } from './pace';
import { folderOf, gitFolderOf, onDisk, statOf } from './paths';

/** `merged` takes the place of the content of `to`. */
export type Write = Change & { merged?: Buffer };

const OWNER_MAY_WRITE = 0o700;

/**
 * Changes the disk, on which each `from` is now. It removes nothing that the store does not hold: what is in the way
 * gets another name. Returns those names.
 */
export async function applyChanges(root: string, contents: Contents, writes: Write[]): Promise<string[]> {
  const pace = new Pace();
  const movedAside: string[] = [];
  const folderModes = new Map<string, number>();
  const unlock = (folder: string): void => {
    const stats = statOf(root, folder);
    if (!stats?.isDirectory()) throw new Error(`${folder} is no longer a folder.`);
    if ((stats.mode & OWNER_MAY_WRITE) === OWNER_MAY_WRITE) return;
    if (!folderModes.has(folder)) folderModes.set(folder, stats.mode & 0o7777);
    chmodSync(onDisk(root, folder), stats.mode | OWNER_MAY_WRITE);
  };

  mkdirSync(root, { recursive: true });
  for (const { path, from, to } of writes.toReversed()) {
    if (!from || to?.kind === from.kind || !statOf(root, path)) continue;
    unlock(folderOf(path));
    if (!remove(onDisk(root, path), from) && to) movedAside.push(moveAside(root, path));
    if (pace.isDue) await pace.rest();
  }
  for (const write of writes) {
    const { path, from, to } = write;
    if (!to) continue;
    unlock(folderOf(path));
    if (to.kind === 'folder') {
      if (!statOf(root, path)?.isDirectory()) replaceWithFolder(onDisk(root, path));
      folderModes.set(path, to.mode);
    } else if (to.kind === 'file' && from?.kind === 'file' && from.content === to.content && !write.merged) {
      chmodSync(onDisk(root, path), to.mode);
    } else {
      await writeFile(onDisk(root, path), { ...write, to }, contents, pace);
    }
    if (pace.isDue) await pace.rest();
  }
  // Innermost first, as a folder's own mode may close the way to those in it.
  for (const folder of [...folderModes.keys()].sort().reverse())
    if (statOf(root, folder)?.isDirectory()) chmodSync(onDisk(root, folder), folderModes.get(folder) as number);
  return movedAside;
}

/** False for what is left out, and for a folder that still holds such a thing. */
function remove(file: string | Buffer, { kind }: Entry): boolean {
  if (kind === 'left_out' || (kind === 'folder' && readdirSync(file).length > 0)) return false;
  if (kind === 'folder') rmdirSync(file);
  else rmSync(file);
  return true;
}

function moveAside(root: string, path: string): string {
  let name = `${path}.before-restore`;
  for (let count = 2; existsSync(onDisk(root, name)); count++) name = `${path}.before-restore-${count}`;
  renameSync(onDisk(root, path), onDisk(root, name));
  return name;
}

/** A socket or a pipe may have the name. */
function replaceWithFolder(file: string | Buffer): void {
  rmSync(file, { force: true });
  mkdirSync(file, OWNER_MAY_WRITE);
}

/** As a new file, so that nothing is written through a link. */
async function writeFile(
  file: string | Buffer,
  { path, to, merged }: Write & { to: Entry },
  contents: Contents,
  pace: Pace,
): Promise<void> {
  rmSync(file, { force: true });
  if (to.kind === 'symlink') return symlinkSync(contents.read(to.content), file);
  if (to.kind === 'git_object') return copyFileSync(contents.linked(to.content), file);
  const descriptor = openSync(file, 'wx', 0o600);
  try {
    for (const chunk of merged ? [merged] : contents.chunks(to.content)) {
      writeFileSync(descriptor, chunk);
      if (pace.isDue) await pace.rest();
    }
  } finally {
    closeSync(descriptor);
  }
  chmodSync(file, to.mode);
  // Git tells by its index's time which files to read again. Other files get a new time, so that builds notice them.
  if (gitFolderOf(path) !== undefined) utimesSync(file, new Date(), new Date(to.mtimeMs));
}
