import { resolvePath } from '../shell/paths';
import { hasUnknown, replaceUnknown, shown, startsUnknown, unknown, unknownParts } from '../shell/unknown';

/** An argument, a path or other text of a call. Parts of it may be unknown until the call runs, as in `$OUT/logs`. */
export class Value {
  /** For people: unknown parts read as they were written. */
  readonly text: string;
  readonly isKnown: boolean;
  readonly #raw: string;

  constructor(raw: string) {
    this.#raw = raw;
    this.isKnown = !hasUnknown(raw);
    this.text = this.isKnown ? raw : shown(raw);
  }

  /** Something of which nothing is known, but for how to speak of it. */
  static unknown(label: string): Value {
    return new Value(unknown(label));
  }

  /** The text, if all of it is known. */
  get known(): string | undefined {
    return this.isKnown ? this.text : undefined;
  }

  /** As a path, it could be anywhere. */
  get startsUnknown(): boolean {
    return startsUnknown(this.#raw);
  }

  /** How each unknown part was written, such as `$OUT`. */
  get unknowns(): string[] {
    return this.isKnown ? [] : unknownParts(this.#raw).map(shown);
  }

  /** The text with a stand-in for each unknown part. The default is one that no path or pattern gives a meaning. */
  fill(standIn = '\ufffd'): string {
    return this.isKnown ? this.text : replaceUnknown(this.#raw, standIn);
  }

  /** Like `split` and `capture`, this never looks inside an unknown part. */
  matches(pattern: RegExp): boolean {
    return pattern.test(this.#raw);
  }

  split(separator: string): Value[] {
    return this.#raw.split(separator).map((piece) => new Value(piece));
  }

  /** The pattern's groups, or none if it does not match. */
  capture(pattern: RegExp): Value[] {
    const [, ...groups] = pattern.exec(this.#raw) ?? [];
    return groups.map((group = '') => new Value(group));
  }

  /** Where `path` leads from this folder. */
  resolve(path: Value | string): Value {
    return new Value(resolvePath(this.#raw, typeof path === 'string' ? path : path.#raw));
  }

  toString(): string {
    return this.text;
  }
}
