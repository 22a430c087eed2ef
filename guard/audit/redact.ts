import { isRecord } from '../json';
import { findKnown } from '../secrets/known';
import { isSecretField } from '../secrets/names';
import { MASK, maskShapes } from '../secrets/shapes';

export { MASK };

const MAX_DEPTH = 64;

/** Masks only these secrets. Source code is full of what only looks like one. */
export function maskKnown(text: string, knownSecrets: readonly string[]): string {
  return maskSpans(text, findKnown(text, knownSecrets));
}

/** The spans are in the order of the text. Those that overlap become one mask. */
export function maskSpans(text: string, spans: { start: number; end: number }[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end } of spans) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

/** Masks what looks like a secret, and every one of `knownSecrets`. */
export function redact(text: string, knownSecrets: readonly string[] = []): string {
  return maskShapes(maskKnown(text, knownSecrets));
}

/** Redacts every text in a JSON value, and masks whole what is filed under a key such as `password`. */
export function redactDeep<Value>(value: Value, knownSecrets: readonly string[] = []): Value {
  function visit(node: unknown, depth: number): unknown {
    if (typeof node === 'string') return redact(node, knownSecrets);
    if (depth > MAX_DEPTH) return '[nested too deeply]';
    if (Array.isArray(node)) return node.map((item) => visit(item, depth + 1));
    if (!isRecord(node)) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, item]) => [
        redact(key, knownSecrets),
        typeof item === 'string' && isSecretField(key) ? MASK : visit(item, depth + 1),
      ]),
    );
  }
  return visit(value, 0) as Value;
}

/** Reading this far past the cut lets a secret that straddles it be recognised. */
const PREVIEW_MARGIN = 8192;

/** The redacted start of a text, in time that does not grow with the text. */
export function preview(text: string, length: number, knownSecrets: readonly string[] = []): string {
  const redacted = redact(text.slice(0, length + PREVIEW_MARGIN), knownSecrets);
  return redacted.length > length ? `${redacted.slice(0, length - 1).toWellFormed()}…` : redacted;
}
