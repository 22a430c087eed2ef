import { type FileHandle, open } from 'node:fs/promises';
import type { Readable } from 'node:stream';

const READ_BYTES = 1024 * 1024;

/** A request's body. Its start is read to judge it, and all of it can still be sent on, in bounded memory. */
export class Upload {
  readonly #source: AsyncIterator<Buffer>;
  /** What `read` has returned. */
  readonly #read: Buffer[] = [];
  #unread: Buffer = Buffer.alloc(0);
  #file?: FileHandle;
  #saving?: Promise<void>;
  #isReleased = false;

  constructor(body: Readable) {
    this.#source = body.iterator({ destroyOnReturn: false });
  }

  /** Fewer bytes only at the end. */
  async read(length: number): Promise<Buffer> {
    if (length === 0) return Buffer.alloc(0);
    const parts: Buffer[] = [];
    for (let have = 0; have < length; ) {
      const chunk = await this.#next();
      if (!chunk) break;
      parts.push(chunk);
      have += chunk.length;
    }
    const available = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    const bytes = available.subarray(0, length);
    this.#unread = available.subarray(length);
    this.#read.push(bytes);
    return bytes;
  }

  /** Writes the rest to a file as it arrives, so that its sender need not wait. The file may be removed at any time. */
  async startSaving(path: string): Promise<void> {
    const file = await open(path, 'wx+', 0o600);
    this.#file = file;
    this.#saving = (async () => {
      while (!this.#isReleased) {
        const chunk = await this.#next();
        if (!chunk) return;
        await file.appendFile(chunk);
      }
    })();
    this.#saving.catch(() => {});
  }

  /** Resolves when the file holds the whole rest. */
  async saved(): Promise<void> {
    await this.#saving;
  }

  /** The whole body, from its first byte. */
  async *replay(): AsyncGenerator<Buffer> {
    this.#isReleased = true;
    yield Buffer.concat(this.#read);
    await this.#saving;
    if (this.#file) yield* this.#file.createReadStream({ start: 0, autoClose: false, highWaterMark: READ_BYTES });
    for (let chunk = await this.#next(); chunk; chunk = await this.#next()) yield chunk;
  }

  /** A client reads no answer until it has sent everything. */
  async discard(): Promise<void> {
    this.#isReleased = true;
    await this.#saving?.catch(() => {});
    while (await this.#next());
  }

  async close(): Promise<void> {
    this.#isReleased = true;
    await this.#file?.close();
  }

  async #next(): Promise<Buffer | undefined> {
    const unread = this.#unread;
    this.#unread = Buffer.alloc(0);
    return unread.length > 0 ? unread : (await this.#source.next()).value;
  }
}
