// Some servers repeat the key that they were sent, in an error above all. A session must not learn it that way.
import type { OutgoingHttpHeaders } from 'node:http';
import { Transform } from 'node:stream';

const MASK = 'REDACTED';

export class KeyHider {
  readonly #spellings: string[];

  constructor(keys: string[]) {
    const spell = (key: string): string[] => [key, encodeURIComponent(key), key.replaceAll('/', '\\/')];
    this.#spellings = [...new Set(keys.filter(Boolean).flatMap(spell))].sort((a, b) => b.length - a.length);
  }

  text(text: string): string {
    return this.#spellings.reduce((rest, key) => rest.replaceAll(key, MASK), text);
  }

  headers(headers: OutgoingHttpHeaders): OutgoingHttpHeaders {
    const hide = (value: unknown): string => this.text(String(value));
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name, Array.isArray(value) ? value.map(hide) : hide(value)]),
    );
  }

  /** Holds back only an ending that could be the start of a key, so an event of a stream is never delayed. */
  stream(): Transform {
    let held = '';
    return new Transform({
      transform: (chunk: Buffer, _encoding, done) => {
        // In Latin-1 each byte is one character, so any body comes through whole.
        const text = this.text(held + chunk.toString('latin1'));
        const end = text.length - Math.max(0, ...this.#spellings.map((key) => overlap(text, key)));
        held = text.slice(end);
        done(null, Buffer.from(text.slice(0, end), 'latin1'));
      },
      flush: (done) => done(null, Buffer.from(held, 'latin1')),
    });
  }
}

/** The length of the longest start of `key` with which `text` ends. */
function overlap(text: string, key: string): number {
  let length = Math.min(text.length, key.length - 1);
  while (length > 0 && !text.endsWith(key.slice(0, length))) length--;
  return length;
}
