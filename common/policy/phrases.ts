// The regexes that most rules need, written and read back as plain words.
// Saved rules hold these very shapes, and guard/rules/typed reads the words back too.

import { literal } from '../text';

export const PHRASE_KINDS = {
  starts: 'starts with',
  words: 'has the words',
  contains: 'contains',
  regex: 'matches the regex',
} as const;

export interface Phrase {
  kind: keyof typeof PHRASE_KINDS;
  text: string;
}

const WORD_END = String.raw`(?!\S)`;
/** Between a program and its sub-command, as in `git -C app push`. */
const OPTIONS = String.raw`(?: -\S+(?: [^-\s]\S*)?)*`;
const LATER = '(?=.* ';

/** If any of its quotes matter to a shell, all stay, since the guard reads the text again as a command. */
function withoutIdleQuotes(text: string): string {
  const bare = text.replace(/(["'])([\w.,:/@%+=-]+)\1/g, '$2');
  return /["']/.test(bare) ? text : bare;
}

/** `onCommands` is for `"match": "commands"`, whose text is unquoted and starts with the program's bare name. */
export function toRegex({ kind, text }: Phrase, onCommands: boolean): string {
  if (text.trim() === '') return '';
  if (kind === 'regex') return text;
  if (kind === 'contains') return literal(text);
  if (!onCommands) return `^${literal(text.trim())}`;
  const [path = '', ...rest] = withoutIdleQuotes(text).trim().split(/\s+/);
  const program = literal(path.replace(/^[^=<>()"';&|]*\/(?=.)/, ''));
  const words = rest.map(literal);
  if (kind === 'words') return `^${program}${WORD_END}${words.map((word) => `${LATER}${word}${WORD_END})`).join('')}`;
  const hasSubcommand = /^\w/.test(words[0] ?? '');
  return `^${[program + (hasSubcommand ? OPTIONS : ''), ...words].join(' ')}${WORD_END}`;
}

/** The phrase that gives exactly this regex. */
export function toPhrase(regex: string, onCommands: boolean): Phrase {
  const text = regex
    .replace(/^\^/, '')
    .replace(OPTIONS, '')
    .replaceAll(`${WORD_END})`, '')
    .replaceAll(WORD_END, '')
    .replaceAll(LATER, ' ')
    .replace(/\\(.)/g, '$1');
  const kind = (['starts', 'words', 'contains'] as const).find((kind) => toRegex({ kind, text }, onCommands) === regex);
  return kind ? { kind, text } : { kind: 'regex', text: regex };
}

export function describePattern(regex: string, onCommands: boolean): string {
  const { kind, text } = toPhrase(regex, onCommands);
  return `${PHRASE_KINDS[kind]} “${text}”`;
}
