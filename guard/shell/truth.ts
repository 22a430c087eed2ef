// Works out tests whose values are all known, so that a script's other branches can be passed over.

import type { Condition } from '../reader/reading';
import { lookUp } from './expansion';
import { hasWildcard, matcher } from './paths';
import type { Shell } from './state';
import { hasUnknown, shown, unknown } from './unknown';

const SWITCHED_ON = /^(?:1|true|yes|on)$/i;

export function isTrue(condition: Condition<string>, shell: Shell): boolean | undefined {
  // The call may make or remove a file before it tests for it.
  if (condition.kind === 'exists') return undefined;
  const { kind, value, choices, holds } = condition;
  if (kind === 'matches' && choices.includes('*')) return holds;
  if (isUnset(value, shell) && choices.every((choice) => SWITCHED_ON.test(choice))) return !holds;
  // A value with a wildcard stands for the names of files.
  if (hasUnknown(value) || hasWildcard(value) || choices.some(hasUnknown)) return undefined;
  return choices.some((choice) => choice === value || (kind === 'matches' && matches(choice, value))) === holds;
}

/** Whether the value is a variable that neither the script nor its environment has set. */
function isUnset(value: string, { variables, remote, trace }: Shell): boolean {
  const name = hasUnknown(value) && /^\$\{?([A-Z][A-Z\d_]*)(?::?-)?\}?$/.exec(shown(value))?.[1];
  return !!name && name !== 'REPLY' && !remote && !variables.all(name) && trace.world.env[name] === undefined;
}

/** Unlike in a path, `*` also matches slashes and leading dots here. */
function matches(pattern: string, value: string): boolean {
  const flat = (text: string): string => `_${text.replaceAll('/', '\u2215')}`;
  return matcher(flat(pattern))(flat(value));
}

export function compareNumbers(left: string, operator: string, right: string): boolean | undefined {
  if (!/^\d+$/.test(left) || !/^\d+$/.test(right)) return undefined;
  const [a, b] = [Number(left), Number(right)];
  return { '-eq': a === b, '-ne': a !== b, '-lt': a < b, '-le': a <= b, '-gt': a > b, '-ge': a >= b }[operator];
}

const COMPARISONS: Record<string, string> = {
  '==': '-eq',
  '!=': '-ne',
  '<': '-lt',
  '<=': '-le',
  '>': '-gt',
  '>=': '-ge',
};

/** For `(( … ))`: forgets the variables that it may change, and settles a lone value or one comparison. */
export function readArithmetic(text: string, shell: Shell): boolean | undefined {
  if (/\+\+|--|(?<![=!<>])=(?!=)/.test(text)) {
    for (const name of new Set(text.match(/(?<![$\w])[A-Za-z_]\w*/g)))
      shell.variables = shell.variables.with(name, [unknown(`$${name}`)]);
    return undefined;
  }
  const [, left, operator = '!=', right = '0'] = /^(\$?[\w#]+)(?: *([=!<>]=?) *(\$?[\w#]+))?$/.exec(text.trim()) ?? [];
  const number = (word: string): string =>
    /^\d/.test(word) ? word : (lookUp(word.replace('$', ''), shell)?.[0] ?? '');
  return left ? compareNumbers(number(left), COMPARISONS[operator] ?? '', number(right)) : undefined;
}

/** For `=~`. Only a list of plain words is tried, since any other regex might take for ever. */
export function matchesWords(value: string, regex: string): boolean | undefined {
  const words = /^\^\(([\w|-]+)\)\$$/.exec(regex)?.[1];
  return words && !hasUnknown(value) && !hasWildcard(value) ? words.split('|').includes(value) : undefined;
}
