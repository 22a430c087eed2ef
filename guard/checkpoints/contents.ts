import { hash } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Sql } from './database';
import type { Pace } from './pace';

const WORTH_DEFLATING_BYTES = 512;
const SWEPT_AT_ONCE = 200;

/** The bytes of every saved file. A `content` is the ids of its chunks, so equal files have equal contents. */
export class Contents {
  /** What has been added since the store was opened. */
  addedBytes = 0;
  readonly #links: string;

  constructor(
    private readonly sql: Sql,
    folder: string,
  ) {
    this.#links = path.join(folder, 'links');
  }

  async add(chunks: Iterable<Buffer>, pace: Pace): Promise<string> {
    const ids: number[] = [];
    let failures = 0;
    for (const chunk of chunks) {
      const digest = hash('sha256', chunk, 'buffer').subarray(0, 16);
      let id = this.sql<number>('SELECT id FROM chunks WHERE hash = ?').pluck().get(digest);
      if (id === undefined) {
        // A file that is compressed already is soon given up on.
        const tries = chunk.length >= WORTH_DEFLATING_BYTES && failures < 3;
        const deflated = tries ? deflateRawSync(chunk, { level: 1 }) : chunk;
        const data = deflated.length < chunk.length * 0.9 ? deflated : chunk;
        failures = data === chunk ? failures + 1 : 0;
        const insert = this.sql('INSERT INTO chunks (hash, deflated, data) VALUES (?, ?, ?)');
        id = Number(insert.run(digest, Number(data !== chunk), data).lastInsertRowid);
        this.addedBytes += data.length;
      }
      ids.push(id);
      if (pace.isDue) await pace.rest();
    }
    return ids.join();
  }

  *chunks(content: string): Generator<Buffer> {
    const select = this.sql<{ deflated: number; data: Buffer }>('SELECT deflated, data FROM chunks WHERE id = ?');
    for (const id of idsIn(content)) {
      const row = select.get(id);
      if (!row) throw new Error('This checkpoint was removed to make room for newer ones.');
      yield row.deflated ? inflateRawSync(row.data) : row.data;
    }
  }

  read(content: string): Buffer {
    return Buffer.concat([...this.chunks(content)]);
  }

  /** Keeps a file that never changes under a second name, which takes no room until the first is deleted. */
  link(file: string | Buffer, identity: string): string {
    const name = hash('sha256', identity).slice(0, 32);
    mkdirSync(this.#links, { recursive: true });
    if (!existsSync(this.linked(name))) linkSync(file, this.linked(name));
    return name;
  }

  linked(name: string): string {
    return path.join(this.#links, name);
  }

  /** The room taken by linked files that the checkout no longer has. */
  linkedBytes(): number {
    const stats = this.#linkNames().map((name) => statSync(this.linked(name)));
    return stats.reduce((sum, { nlink, size }) => sum + (nlink === 1 ? size : 0), 0);
  }

  /** Removes what no entry uses. */
  async sweep(pace: Pace): Promise<void> {
    const isUsed = new Uint8Array(1 + (this.sql<number>('SELECT max(id) FROM chunks').pluck().get() ?? 0));
    const contents = this.sql<string>("SELECT content FROM entries WHERE kind IN ('file', 'symlink')").pluck();
    for (const content of contents.iterate()) for (const id of idsIn(content)) isUsed[id] = 1;
    const remove = this.sql('DELETE FROM chunks WHERE id IN (SELECT value FROM json_each(?))');
    let unused: number[] = [];
    for (let id = 1; id < isUsed.length; id++) {
      if (!isUsed[id]) unused.push(id);
      if (unused.length < SWEPT_AT_ONCE && id < isUsed.length - 1) continue;
      remove.run(JSON.stringify(unused));
      unused = [];
      if (pace.isDue) await pace.rest();
    }

    const links = this.sql<string>("SELECT content FROM entries WHERE kind = 'git_object'").pluck().all();
    for (const name of this.#linkNames()) if (!links.includes(name)) rmSync(this.linked(name));
  }

  #linkNames(): string[] {
    return existsSync(this.#links) ? readdirSync(this.#links) : [];
  }
}

function idsIn(content: string): number[] {
  return content ? content.split(',').map(Number) : [];
}
