import type { LeftOut, LeftOutReason } from '@/common/checkpoints';
import type { Sql } from './database';
import { folderOf, join, nameOf } from './paths';

/** One version of one path. */
export interface Entry {
  /** A `git_object` is a large file of git's, kept as a hard link. */
  kind: 'file' | 'symlink' | 'folder' | 'git_object' | 'left_out';
  /** The key of its bytes in `Contents`, or why it is left out. */
  content: string;
  mode: number;
  size: number;
  inode: number;
  mtimeMs: number;
  /** Zero where the file was so new that it could change again within the same tick of the clock. */
  ctimeMs: number;
}

export interface Change {
  path: string;
  from?: Entry;
  to?: Entry;
}

type Row = Entry & { folder: string; name: string };

const FIELDS = 'kind, content, mode, size, inode, mtimeMs, ctimeMs';
const CURRENT = 'folder = @folder AND name = @name AND until IS NULL';
/** `0` is the character after `/`. */
const CURRENT_BELOW = "(folder = @path OR (folder >= @path || '/' AND folder < @path || '0')) AND until IS NULL";
/** The number of the checkpoint that is being saved. */
const NEXT = '(SELECT coalesce(max(number), 0) + 1 FROM checkpoints)';

export function isSame(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.kind === b?.kind && a?.content === b?.content && a?.mode === b?.mode;
}

/** Every version of every path. The current ones are what the next checkpoint will hold. */
export class Entries {
  constructor(private readonly sql: Sql) {}

  current(path: string): Entry | undefined {
    return this.sql<Entry>(`SELECT ${FIELDS} FROM entries WHERE ${CURRENT}`).get(keyOf(path));
  }

  currentIn(folder: string): Map<string, Entry> {
    const select = this.sql<Row>(`SELECT name, ${FIELDS} FROM entries WHERE folder = ? AND until IS NULL`);
    return new Map(select.all(folder).map((row) => [row.name, row]));
  }

  /** Makes `entry` the current version, or with none, records that the path has gone. */
  set(path: string, known: Entry | undefined, entry: Entry | undefined): void {
    const key = keyOf(path);
    if (entry && isSame(known, entry)) {
      const stamp = 'inode = @inode, mtimeMs = @mtimeMs, ctimeMs = @ctimeMs';
      this.sql(`UPDATE entries SET ${stamp} WHERE ${CURRENT}`).run({ ...entry, ...key });
      return;
    }
    if (known) this.#end(CURRENT, key);
    if (known?.kind === 'folder' && entry?.kind !== 'folder') this.#end(CURRENT_BELOW, { path });
    if (!entry) return;
    const values = `@folder, @name, ${NEXT}, @kind, @content, @mode, @size, @inode, @mtimeMs, @ctimeMs`;
    this.sql(`INSERT INTO entries (folder, name, since, ${FIELDS}) VALUES (${values})`).run({ ...entry, ...key });
  }

  /** Whether the current entries differ from those of checkpoint `number`, the latest. */
  hasChangedSince(number: number): boolean {
    const changed = 'SELECT 1 FROM entries WHERE since > @number UNION ALL SELECT 1 FROM entries WHERE until > @number';
    return this.sql(changed).get({ number }) !== undefined;
  }

  /** What turns one checkpoint into another, earlier or later. A folder comes before what is in it. */
  between(from: number, to: number): Change[] {
    const range = { early: Math.min(from, to), late: Math.max(from, to) };
    const select = (where: string): Row[] => this.sql<Row>(`SELECT folder, name, ${FIELDS} FROM ${where}`).all(range);
    const ended = select('entries INDEXED BY by_until WHERE until > @early AND until <= @late AND since <= @early');
    const begun = select('entries WHERE since > @early AND since <= @late AND (until IS NULL OR until > @late)');
    const changes = new Map<string, Change>();
    for (const [side, rows] of [
      ['from', from < to ? ended : begun],
      ['to', from < to ? begun : ended],
    ] as const) {
      for (const row of rows) {
        const path = join(row.folder, row.name);
        changes.set(path, { ...changes.get(path), path, [side]: row });
      }
    }
    return [...changes.values()]
      .filter((each) => !isSame(each.from, each.to))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  at(number: number, path: string): Entry | undefined {
    const where = 'folder = @folder AND name = @name AND since <= @number AND (until IS NULL OR until > @number)';
    return this.sql<Entry>(`SELECT ${FIELDS} FROM entries WHERE ${where}`).get({ ...keyOf(path), number });
  }

  /** Without a checkpoint's number: of the current entries. */
  leftOut(number: number = Number.MAX_SAFE_INTEGER): LeftOut[] {
    const where = "kind = 'left_out' AND since <= @number AND (until IS NULL OR until > @number)";
    return this.sql<Row>(`SELECT folder, name, content FROM entries INDEXED BY left_out WHERE ${where}`)
      .all({ number })
      .map(({ folder, name, content }) => ({ path: join(folder, name), reason: content as LeftOutReason }));
  }

  /** The size of the current files that are over 1 MB. */
  largeBytes(): number {
    const where = "kind = 'file' AND size > 1048576 AND until IS NULL";
    return this.sql<number>(`SELECT total(size) FROM entries WHERE ${where}`).pluck().get() ?? 0;
  }

  /** Removes the versions that no checkpoint holds. */
  sweep(): void {
    const holders = 'SELECT 1 FROM checkpoints WHERE number >= since AND number < until';
    this.sql(`DELETE FROM entries WHERE until IS NOT NULL AND NOT EXISTS (${holders})`).run();
  }

  #end(where: string, values: object): void {
    this.sql(`UPDATE entries INDEXED BY by_path SET until = ${NEXT} WHERE ${where}`).run(values);
  }
}

function keyOf(path: string): { folder: string; name: string } {
  return { folder: folderOf(path), name: nameOf(path) };
}
