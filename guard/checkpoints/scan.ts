import { closeSync, constants, openSync, readdirSync, readlinkSync, type Stats } from 'node:fs';
import { CHECKPOINT_LIMITS, type LeftOutReason } from '@/common/checkpoints';
import { attempt } from '../errors';
import { chunksOf } from './chunks';
import type { Entry } from './entries';
import type { Candidate, LeftOutFolders } from './left-out';
import { Pace } from './pace';
import { codeOf, folderOf, isGitObject, isGitTemporary, join, onDisk, statOf } from './paths';
import type { Quota } from './quota';
import type { Store } from './store';
import type { Suspects, Watcher } from './watcher';

const MB = 1024 * 1024;
/** A longer save commits as it goes, so that a kill wastes little. */
const COMMIT_BYTES = 2 * MB;
const LINKED_BYTES = 16 * MB;
/** More than a tick of the clock that stamps files. */
const TICK_MS = 20;
/** These say what git ignores and tracks, and so what may be left out. */
const GIT_RULES = /(?:^|\/)\.git(?:ignore|\/index|\/info\/exclude)$/;
const UNREADABLE = ['EACCES', 'EPERM', 'ENAMETOOLONG', 'EIO'];
/** It went, or became something else, while it was being read. The watcher has heard of that. */
const VANISHED = ['ENOENT', 'ENOTDIR', 'ELOOP', 'EISDIR', 'EINVAL', 'ENXIO'];

/** `shallow` does not look into folders that are already held. `afresh` asks again whether a folder is left out. */
type Depth = 'shallow' | 'deep' | 'afresh';

export interface ScanParts {
  root: string;
  store: Store;
  quota: Quota;
  leftOut: LeftOutFolders;
  watcher?: Watcher;
  buffer: Buffer;
  /** The guard's own files, where they lie within the checkout. */
  ownFolder?: string;
}

/** One pass that brings the store's current entries up to date with the disk. It runs inside a transaction. */
export class Scan {
  /** How many paths it looked at. */
  examined = 0;
  readonly #pace = new Pace();
  #candidates: Candidate[] = [];
  #committedBytes: number;

  constructor(
    private readonly parts: ScanParts,
    private rulesChanged: boolean,
    private readonly signal?: AbortSignal,
  ) {
    this.#committedBytes = parts.store.contents.addedBytes;
  }

  async run({ paths, folders }: Suspects): Promise<void> {
    const { entries } = this.parts.store;
    const isHeld = (folder: string): boolean => folder === '' || entries.current(folder)?.kind === 'folder';
    this.parts.leftOut.forgetSizes();
    for (const path of paths) {
      if (path === '') await this.#list('', this.#namesInRoot(), 'deep');
      else if (isHeld(folderOf(path))) await this.#examine(path, entries.current(path), 'afresh');
    }
    for (const folder of folders) {
      if (folder === '') await this.#list('', this.#namesInRoot(), 'shallow');
      else if (isHeld(folder)) await this.#examine(folder, entries.current(folder), 'shallow');
    }
    if (this.rulesChanged) await this.#reconsiderLeftOut();
    while (this.#candidates.length > 0) await this.#settleCandidates();
  }

  #namesInRoot(): string[] {
    const { root, watcher } = this.parts;
    watcher?.watch('');
    return statOf(root, '') ? readdirSync(root, 'latin1') : [];
  }

  async #list(folder: string, names: string[], depth: Depth): Promise<void> {
    const { entries } = this.parts.store;
    const known = entries.currentIn(folder);
    for (const name of names) {
      const path = join(folder, name);
      const entry = known.get(name);
      known.delete(name);
      const stats = attempt(() => statOf(this.parts.root, path));
      const isSettled =
        entry?.kind === 'folder' ? depth === 'shallow' && stats?.isDirectory() : isUntouched(entry, stats);
      if (isSettled) this.examined++;
      else await this.#examine(path, entry, 'deep');
      if (this.#pace.isDue) await this.#pace.rest();
      this.signal?.throwIfAborted();
    }
    for (const [name, entry] of known) this.#set(join(folder, name), entry, undefined);
  }

  async #examine(path: string, known: Entry | undefined, depth: Depth): Promise<void> {
    if (isGitTemporary(path) || path === this.parts.ownFolder) return;
    this.examined++;
    let stats: Stats | undefined;
    try {
      stats = statOf(this.parts.root, path);
      if (!stats?.isDirectory()) {
        if (!isUntouched(known, stats)) this.#set(path, known, stats && (await this.#read(path, stats, known)));
      } else if (known?.kind === 'folder') await this.#hold(path, stats, depth);
      else if (known?.content !== 'rebuildable' || depth === 'afresh') await this.#consider(path, stats);
    } catch (error) {
      const isUnreadable = UNREADABLE.includes(codeOf(error) ?? '');
      if (!isUnreadable && !VANISHED.includes(codeOf(error) ?? '')) throw error;
      this.#set(path, this.parts.store.entries.current(path), isUnreadable ? leftOut('unreadable', stats) : undefined);
    }
    if (this.parts.store.contents.addedBytes - this.#committedBytes > COMMIT_BYTES) await this.#commit();
  }

  async #consider(path: string, stats: Stats): Promise<void> {
    const candidate = await this.parts.leftOut.candidate(path, this.#pace);
    if (candidate) this.#candidates.push(candidate);
    else await this.#hold(path, stats, 'deep');
  }

  async #hold(path: string, stats: Stats, depth: Depth): Promise<void> {
    const { root, store, watcher } = this.parts;
    watcher?.watch(path);
    const names = readdirSync(onDisk(root, path), 'latin1');
    const known = store.entries.current(path);
    const entry = { ...entryOf('folder', '', stats), size: 0 };
    if (known?.kind !== 'folder' || known.mode !== entry.mode) this.#set(path, known, entry);
    await this.#list(path, names, depth);
  }

  /** Undefined for a socket, a pipe or a device, which hold nothing. */
  async #read(path: string, stats: Stats, known: Entry | undefined): Promise<Entry | undefined> {
    const { root, store, quota, buffer } = this.parts;
    const file = onDisk(root, path);
    const entry = entryOf(stats.isSymbolicLink() ? 'symlink' : 'file', '', stats);
    if (stats.isSymbolicLink())
      return { ...entry, content: await store.contents.add([readlinkSync(file, 'buffer')], this.#pace) };
    if (!stats.isFile()) return undefined;

    if (stats.size > LINKED_BYTES && isGitObject(path)) {
      // The store may be on another disk, where it is a file like any other.
      const link = attempt(() => store.contents.link(file, `${path} ${stats.ino} ${stats.size}`));
      if (link) return { ...entry, kind: 'git_object', content: link };
    }
    if (stats.size > CHECKPOINT_LIMITS.fileBytes) return leftOut('large_file', stats);
    const replaced = known?.kind === 'file' && known.size > MB ? known.size : 0;
    if (quota.isFull || (stats.size > MB && !quota.fitsLargeFile(stats.size, replaced)))
      return leftOut('no_room', stats);

    const descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      return { ...entry, content: await store.contents.add(chunksOf(descriptor, stats.size, buffer), this.#pace) };
    } finally {
      closeSync(descriptor);
    }
  }

  async #reconsiderLeftOut(): Promise<void> {
    const { entries } = this.parts.store;
    for (const { path, reason } of entries.leftOut())
      if (reason === 'rebuildable') await this.#examine(path, entries.current(path), 'afresh');
  }

  /** Git is asked about all of them at once. Holding one may turn up more. */
  async #settleCandidates(): Promise<void> {
    const { root, store, leftOut: folders } = this.parts;
    const candidates = this.#candidates.splice(0);
    const confirmed = await folders.confirm(candidates);
    for (const { path, reason } of candidates) {
      const known = store.entries.current(path);
      const stats = attempt(() => statOf(root, path));
      if (confirmed.has(path)) {
        this.#set(path, known, leftOut(reason));
        continue;
      }
      const oversized = reason === 'rebuildable' && (await folders.oversized(path, this.#pace));
      if (oversized) {
        this.#candidates.push(oversized);
      } else if (stats?.isDirectory()) {
        const entry = { ...entryOf('folder', '', stats), size: 0 };
        this.#set(path, known, entry);
        await this.#examine(path, entry, 'deep');
      }
    }
  }

  #set(path: string, known: Entry | undefined, entry: Entry | undefined): void {
    if (known?.content !== entry?.content && GIT_RULES.test(path)) this.rulesChanged = true;
    if (known || entry) this.parts.store.entries.set(path, known, entry);
  }

  async #commit(): Promise<void> {
    const { store, quota } = this.parts;
    store.commit();
    this.#committedBytes = store.contents.addedBytes;
    await quota.makeRoom();
    store.begin();
  }
}

function isUntouched(known: Entry | undefined, stats: Stats | undefined): boolean {
  if (!known || !stats || known.kind === 'folder' || known.kind === 'left_out') return false;
  const { ctimeMs, mtimeMs, size, inode } = known;
  return ctimeMs === stats.ctimeMs && mtimeMs === stats.mtimeMs && size === stats.size && inode === stats.ino;
}

function entryOf(kind: Entry['kind'], content: string, { mode, size, ino, mtimeMs, ctimeMs }: Stats): Entry {
  const isSettled = Date.now() - ctimeMs > TICK_MS;
  return { kind, content, mode: mode & 0o7777, size, inode: ino, mtimeMs, ctimeMs: isSettled ? ctimeMs : 0 };
}

function leftOut(reason: LeftOutReason, stats?: Stats): Entry {
  return { kind: 'left_out', content: reason, mode: 0, size: stats?.size ?? 0, inode: 0, mtimeMs: 0, ctimeMs: 0 };
}
