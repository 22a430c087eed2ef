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

  /** Makes the file for `save`. It may be removed at any time. */
  async openFile(path: string): Promise<void> {
    this.#file = await open(path, 'wx+', 0o600);
  }

  /** Takes the rest from the client, which is otherwise left to wait. Resolves when the file holds all of it. */
  save(): Promise<void> {
    this.#saving ??= (async () => {
      while (this.#file && !this.#isReleased) {
        const chunk = await this.#next();
        if (!chunk) return;
        await this.#file.appendFile(chunk);
      }
    })();
    return this.#saving;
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
