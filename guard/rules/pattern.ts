import { type AlternativeNode, parse } from 'oniguruma-parser/parser';
import { toRegExp } from 'oniguruma-to-es';
import type { Command, Reading } from '../reader';
import type { World } from '../world';

interface Prefiltered {
  source: string;
  /** A text can match only if, in lower case, it holds one word from each of these lists. */
  needs: string[][];
}

/** A rule's regex, ready to run. */
export interface RegexPattern extends Prefiltered {
  /** Global, so that a search can go on from `lastIndex`. */
  regex: RegExp;
  /** It says what a text is not, as `^(?!/tmp/)` does, so one more spelling would always match. */
  negates: boolean;
}

/** A command that was typed into a form. */
export interface CommandPattern extends Prefiltered {
  find(reading: Reading, world: World): Set<Command>;
}

export type Pattern = RegexPattern | CommandPattern;

/** A negative lookaround, other than one that only marks the edge of a word. */
const NEGATION = /\(\?<?!(?!\\[Sw]\))/;

/** Takes Python's or JavaScript's spelling, and throws on a regex that is neither. */
export function compilePattern(source: string, ignoreCase: boolean): RegexPattern {
  const multiline = /^\(\?[a-z]*m[a-z]*\)/.test(source);
  // A leading `.*` changes no answer, but it makes a search quadratic and moves the start of its match.
  const pattern = toOniguruma(source.replace(/^\.\*(?=[\w\\[(])/, ''), multiline);
  // `W` keeps \w and \b to ASCII, which is many times faster.
  const options = { flags: ignoreCase ? 'iW' : 'W', rules: { singleline: !multiline, captureGroup: true } };
  const regex = toRegExp(pattern, { ...options, global: true, target: 'ES2018' });
  const tree = parse(pattern, { ...options, skipPropertyNameValidation: true, skipLookbehindValidation: true });
  return { source, regex, negates: NEGATION.test(source), needs: wordsNeeded(tree.body) };
}

/** Rules out most texts without running the regex, and so without the cost of a time limit. */
export function mayMatch({ needs }: Pattern, lowerCaseText: string): boolean {
  return needs.every((words) => words.some((word) => lowerCaseText.includes(word)));
}

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u\{[\da-fA-F]+\}|U[\da-fA-F]{8}|[\s\S])/.source;
const POSIX_CLASS = /\[:[a-z]+:\]/.source;
const SYNTAX = new RegExp(
  String.raw`${ESCAPE}|\[\^\](?=[*+{)]|[^\]]*$)|\[\^?\]?(?:${POSIX_CLASS}|\\[\s\S]|[^\]\\])*\]|\(\?P<|\(\?P=\w+\)|\(\?[aimsux-]+[:)]`,
  'g',
);
const IN_CLASS = new RegExp(String.raw`${POSIX_CLASS}|\\[dswDSW]-|-(?=\\[dswDSW])|${ESCAPE}|[[&]`, 'g');

/** Oniguruma's dialect is the closest to Python's that has a translator. This respells what differs. */
function toOniguruma(source: string, multiline: boolean): string {
  return source.replace(SYNTAX, (token) => {
    if (token.startsWith('\\')) return respellEscape(token);
    if (token === '[^]') return String.raw`[\s\S]`;
    if (token.startsWith('[')) return `[${token.slice(1).replace(IN_CLASS, respellInClass)}`;
    if (token === '(?P<') return '(?<';
    if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
    if (token.includes('m') && !multiline) throw new Error('(?m) must stand at the start');
    const flags = token.replace(/[amu]/g, '').replace('s', 'm');
    return flags === '(?)' ? '' : flags;
  });
}

function respellEscape(token: string): string {
  if (token === '\\Z') return '\\z';
  return token.length > 2 ? `\\x{${token.slice(2).replace(/[{}]/g, '')}}` : token;
}

function respellInClass(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (token.startsWith('[')) return token;
  return token.length === 3 ? `${token.slice(0, 2)}\\-` : respellEscape(token);
}

type Element = AlternativeNode['body'][number];

/** The list that rules out most for the least reading comes first: few words, and long ones. */
function wordsNeeded(alternatives: AlternativeNode[]): string[][] {
  const worth = (words: string[]): number => Math.min(...words.map((word) => word.length)) ** 2 / words.length;
  const each = alternatives.map(({ body }) => wordsInSequence(body).sort((a, b) => worth(b) - worth(a)));
  if (each.length === 1) return each.flat();
  return each.every((needs) => needs.length > 0) ? [each.flatMap((needs) => needs[0] ?? [])] : [];
}

function wordsInSequence(elements: Element[]): string[][] {
  const needs: string[][] = [];
  let word = '';
  for (const element of elements) {
    // Beyond ASCII, lower case does not cover every way in which letters match.
    if (element.type === 'Character' && element.value < 128) {
      word += String.fromCharCode(element.value).toLowerCase();
      continue;
    }
    if (word) needs.push([word]);
    word = '';
    if (element.type === 'Group' || element.type === 'CapturingGroup') needs.push(...wordsNeeded(element.body));
    if (element.type === 'Quantifier' && element.min > 0) needs.push(...wordsInSequence([element.body]));
  }
  return word ? [...needs, [word]] : needs;
}
