// Finds secrets whose text is known, however a shell, JSON, XML, SQL or a URL has quoted them.

/** Shorter values, such as `1` or `true`, would be found in ordinary text. */
export const MIN_KNOWN_LENGTH = 6;
/** A longer secret would make too large a pattern, so it is found only as it is written. */
const MAX_PATTERN_LENGTH = 2000;
/** Each layer of quoting lengthens an escape. This allows for three, or for a shell's `'"'"'` inside JSON. */
const MAX_GROWTH = 8;

const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const SHORT_FORMS: Record<string, string> = { ' ': '\\+', '\n': 'n', '\r': 'r', '\t': 't' };
const QUOTE = `(?:${[...`\\'"`].map(anySpelling).join('|')})`;

export interface Occurrence {
  secret: string;
  start: number;
  end: number;
}

/** In the order of the text. They may overlap. */
export function findKnown(text: string, secrets: readonly string[]): Occurrence[] {
  return searchesFor(secrets)
    .flatMap((search) => search.in(text))
    .sort((a, b) => a.start - b.start);
}

/** For bytes that may be no text. They are decoded only where a secret could be. */
export function findKnownInBytes(bytes: Buffer, secrets: readonly string[]): { secret: string; spelling: string }[] {
  const likely = searchesFor(secrets).filter((search) => search.mayBeIn(bytes));
  const text = likely.length > 0 ? String(bytes) : '';
  return likely
    .flatMap((search) => search.in(text))
    .map(({ secret, start, end }) => ({ secret, spelling: text.slice(start, end) }));
}

/** In bytes, with room for each character but letters and digits to be escaped over and over. */
export function longestSpelling(secrets: readonly string[]): number {
  const lengthOf = (secret: string): number =>
    secret.length + Buffer.byteLength(secret.replace(/[A-Za-z\d]/g, '')) * MAX_GROWTH * MAX_GROWTH;
  return secrets.reduce((longest, secret) => Math.max(longest, lengthOf(secret)), 0);
}

const searches = new WeakMap<readonly string[], Search[]>();

function searchesFor(secrets: readonly string[]): Search[] {
  const prepared =
    searches.get(secrets) ??
    secrets.filter((secret) => secret.length >= MIN_KNOWN_LENGTH).map((secret) => new Search(secret));
  searches.set(secrets, prepared);
  return prepared;
}

class Search {
  /** No quoting changes letters and digits, so a text without the longest run of them needs no pattern. */
  readonly #clue: string;
  #pattern?: RegExp;

  constructor(private readonly secret: string) {
    const runs = secret.length > MAX_PATTERN_LENGTH ? [secret] : secret.split(/[^A-Za-z\d]/);
    this.#clue = runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
  }

  mayBeIn(bytes: Buffer): boolean {
    return bytes.includes(this.#clue);
  }

  in(text: string): Occurrence[] {
    const { secret } = this;
    if (!text.includes(this.#clue)) return [];
    if (this.#clue !== secret) {
      this.#pattern ??= patternOf(secret);
      return [...text.matchAll(this.#pattern)].map(({ 0: found, index }) => ({
        secret,
        start: index,
        end: index + found.length,
      }));
    }
    const found: Occurrence[] = [];
    for (let start = text.indexOf(secret); start >= 0; start = text.indexOf(secret, start + secret.length))
      found.push({ secret, start, end: start + secret.length });
    return found;
  }
}

/** A run of quotes and backslashes is one repeat, which also takes the next escape's backslash. So matching never multiplies. */
function patternOf(secret: string): RegExp {
  const source = secret.replace(/([\\'"]+)([^A-Za-z\d]?)|[^A-Za-z\d]/gu, (whole, quotes?: string, next?: string) => {
    if (!quotes) return String.raw`\\{0,${MAX_GROWTH}}(?:${anySpelling(whole)})`;
    const run = `${QUOTE}{${quotes.length},${(quotes.length + 1) * MAX_GROWTH}}?`;
    return next ? `${run}(?:${anySpelling(next)})` : run;
  });
  return new RegExp(source, 'g');
}

/** The ways to write one character, without an escape's first backslash. */
function anySpelling(character: string): string {
  const bytes = [...Buffer.from(character)];
  const units = character.split('').map((unit) => unit.charCodeAt(0));
  const point = character.codePointAt(0) ?? 0;
  const escapes = (parts: string[]): string => parts.join(String.raw`\\{1,${MAX_GROWTH}}`);
  const entity = ENTITIES[character];
  return [
    bytes.map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    `&(?:#0{0,3}${point}|#x0{0,3}${hex(point, 1)}${entity ? `|${entity}` : ''});`,
    escapes(units.map((unit) => `u${hex(unit, 4)}`)),
    escapes(bytes.map((byte) => `x${hex(byte, 2)}`)),
    escapes(bytes.map((byte) => byte.toString(8).padStart(3, '0'))),
    SHORT_FORMS[character] ?? [],
    units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join(''),
  ]
    .flat()
    .join('|');
}

/** In either case. */
function hex(code: number, digits: number): string {
  return code
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}
