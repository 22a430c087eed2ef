import type { Trace } from './state';

const INNERMOST = /\{([^{}]*)\}/g;
const RANGE = /^(-?\d+|[a-z])\.\.(-?\d+|[a-z])(?:\.\.-?\d+)?$/i;
const LONGEST_RANGE = 20;

/** `a{b,c}` as `ab` and `ac`. */
export function expandBraces(word: string, trace: Trace): string[] {
  const done = new Set<string>();
  const pending = [word];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    trace.spend('words', 1);
    const expanded = expandOne(next, trace);
    if (!expanded) done.add(next);
    for (const choice of expanded?.reverse() ?? []) pending.push(choice);
  }
  return [...done];
}

function expandOne(word: string, trace: Trace): string[] | undefined {
  for (const { 0: whole, 1: inside = '', index } of word.matchAll(INNERMOST)) {
    const choices = inside.includes(',') ? inside.split(',') : range(inside);
    if (!choices) continue;
    trace.spend('expansion', word.length * choices.length);
    return choices.map((choice) => word.slice(0, index) + choice + word.slice(index + whole.length));
  }
  return undefined;
}

/** The ends of a long range stand for all of it: no check tells one number from the next. */
function range(text: string): string[] | undefined {
  const [, first, last] = RANGE.exec(text) ?? [];
  if (first === undefined || last === undefined) return undefined;
  const length = Number(last) - Number(first) + 1;
  if (!(length > 0 && length <= LONGEST_RANGE)) return [first, last];
  return Array.from({ length }, (_, step) => String(Number(first) + step).padStart(first.length, '0'));
}
