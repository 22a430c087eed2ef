import { attempt } from './errors';

/** Far below the depth at which the stack would overflow. */
const MAX_DEPTH = 500;

/** JSON with sorted keys, so that equal values give equal text. It is spaced as Python's `json.dumps` spaces it. */
export function sortedJson(value: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) return '"…"';
  if (Array.isArray(value)) return `[${value.map((item) => sortedJson(item, depth + 1)).join(', ')}]`;
  if (!isRecord(value) || value instanceof Date) return JSON.stringify(value ?? null);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.sort().map((key) => `${JSON.stringify(key)}: ${sortedJson(value[key], depth + 1)}`);
  return `{${members.join(', ')}}`;
}

/** Unlike `JSON.stringify`, it gives text for any value, even one nested so deeply that the stack would overflow. */
export function compactJson(value: unknown): string {
  return attempt(() => JSON.stringify(value)) ?? sortedJson(value);
}

export type Fields = Record<string, unknown>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Undefined for text that is not JSON. */
export function tryJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}
