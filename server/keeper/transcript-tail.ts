import { open, readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { AgentLaunch, Transcripts, Work } from '@/guard/agents/adapter';
import { attempt } from '@/guard/errors';
import { fieldsOf } from '@/guard/json';

/** Of what a file has gained since the last look, only this much is read, from the end. */
const MAX_READ_BYTES = 1024 * 1024;

interface Followed {
  offset: number;
  read: ReturnType<Transcripts['reader']>;
}

/** Follows the transcripts of one session's CLI as they grow. */
export class TranscriptTail {
  readonly #files = new Map<string, Followed>();
  readonly #folders = new Set<string>();
  readonly #startedAt = Date.now();

  constructor(
    private readonly transcripts: Transcripts,
    private readonly launch: AgentLaunch,
  ) {}

  /** The work of this run that has been written down since the last call. */
  async read(): Promise<Work[]> {
    for (const folder of this.transcripts.folders(this.launch)) this.#folders.add(folder);
    const work: Work[] = [];
    // The files are the CLI's own: one that is missing or unreadable just tells nothing.
    for (const folder of this.#folders) {
      const names = await readdir(folder, { recursive: true }).catch(() => []);
      for (const name of names.filter((name) => name.endsWith('.jsonl')))
        work.push(...(await this.#readFile(path.join(folder, name)).catch(() => [])));
    }
    return work.filter(({ at }) => at >= this.#startedAt);
  }

  async #readFile(file: string): Promise<Work[]> {
    const { size, mtimeMs } = await stat(file);
    const followed = this.#files.get(file) ?? {
      offset: mtimeMs < this.#startedAt - 1000 ? size : 0,
      read: this.transcripts.reader(this.launch),
    };
    this.#files.set(file, followed);
    const from = Math.max(Math.min(followed.offset, size), size - MAX_READ_BYTES);
    followed.offset = from;
    if (from === size) return [];

    const handle = await open(file);
    const { buffer, bytesRead } = await handle
      .read({ buffer: Buffer.allocUnsafe(size - from), position: from })
      .finally(() => handle.close());
    const whole = buffer.subarray(0, bytesRead).lastIndexOf('\n') + 1;
    followed.offset += whole;
    const lines = buffer.toString('utf8', 0, whole).split('\n');
    return lines.flatMap((line) => (line && attempt(() => followed.read(fieldsOf(JSON.parse(line))))) || []);
  }
}
