import { compactJson, isRecord, sortedJson } from '../json';
import { type Command, type Reading, readCall } from '../reader';
import { scriptedCommandOf } from '../scripts/findings';
import type { Finding, ToolCall } from '../types';
import type { World } from '../world';
import { absolutePath, PATH_FIELD, shortAddresses, shortPaths } from './locations';
import type { Rule } from './schemas';

/** One thing that a rule may fire on: a field, a command or a finding. */
export interface Subject {
  /** What `unless` is matched against. A value that is not text has two spellings: compact and spaced JSON. */
  spellings: string[];
  /** All spellings together. */
  lowerCase: string;
  /** For a command, what `any` is matched against. No match may start inside a `quoted` range. */
  code?: { text: string; quoted: [start: number, end: number][] };
  /** Other ways to write it, such as a path from the workspace. A match must start where one does. */
  aliases?: string[];
  /** The command that it is, and the call that holds it. */
  origin?: { command: Command; reading: Reading };
  finding?: Finding;
  /** For a finding, the command that it is about, if that is in a script on disk. */
  scripted?: Command;
}

function subjectOf(spellings: string[], norm: boolean | undefined): Subject {
  const folded = norm ? spellings.map(fold) : spellings;
  return { spellings: folded, lowerCase: folded.join('\n').toLowerCase() };
}

function withAliases(subject: Subject, aliases: string[]): Subject {
  return { ...subject, aliases, lowerCase: `${subject.lowerCase}\n${aliases.join('\n').toLowerCase()}` };
}

function fold(text: string): string {
  return text.replace(/[\n\t]/g, ' ');
}

/** The subject of a rule that looks at nothing but the tool's name. */
export const WHOLE_CALL: Subject = subjectOf([], false);

export function findingSubjects(findings: Finding[], reading: Reading, norm?: boolean): Subject[] {
  return findings.map((finding) => ({
    ...subjectOf([finding.subject], norm),
    finding,
    scripted: scriptedCommandOf(finding, reading),
  }));
}

/** What a rule without a check looks at. `read` is called only if that is the call's commands. */
export function textSubjects(
  { match, field = 'command', norm }: Pick<Rule, 'match' | 'field' | 'norm'>,
  call: ToolCall,
  world: World,
  read = (): Reading => readCall(call, world),
): Subject[] {
  if (match === 'commands') return commandSubjects(read(), norm);
  const value = call.input[field];
  if (typeof value !== 'string' || !/\S/.test(value)) return fieldSubjects(call, field, norm);
  // An MCP server's paths need not be this machine's.
  if (PATH_FIELD.test(field) && !call.tool.startsWith('mcp_')) {
    const file = absolutePath(value, call.cwd, world);
    return [withAliases(subjectOf([file], norm), shortPaths(file, world))];
  }
  // One fetch of Gemini CLI's may have several addresses, a line each.
  if (field === 'url') return value.split('\n').map((url) => withAliases(subjectOf([url], norm), shortAddresses(url)));
  return fieldSubjects(call, field, norm);
}

export function fieldSubjects(call: ToolCall, field: string, norm?: boolean): Subject[] {
  let value: unknown = call.input;
  for (const key of field.split('.')) {
    const isContainer = isRecord(value) || Array.isArray(value);
    value = isContainer && Object.hasOwn(value as object, key) ? Reflect.get(value as object, key) : undefined;
  }
  if (value === undefined || value === null) return [];
  if (typeof value === 'string') return /\S/.test(value) ? [subjectOf([value], norm)] : [];
  return [subjectOf([compactJson(value), sortedJson(value)], norm)];
}

function commandSubjects(reading: Reading, norm?: boolean): Subject[] {
  const { call, commands, previews, wrappers, unreadable } = reading;
  const written = String(call.input.command);
  const subject = (command: Command, code: Required<Subject>['code']): Subject => {
    const { spellings, lowerCase } = subjectOf([command.text], norm);
    const text = norm ? fold(code.text) : code.text;
    // Leaving a message out joins words that the whole command keeps apart.
    const both = text === spellings[0] ? lowerCase : `${lowerCase}\n${text.toLowerCase()}`;
    const plain = { spellings, lowerCase: both, code: { text, quoted: code.quoted }, origin: { command, reading } };
    const launched = command.launches;
    if (!launched) return plain;
    const start = launched.kind === 'file' ? [] : [command.name, 'run'];
    return withAliases(plain, [[...start, launched.name, ...launched.args].join(' ')]);
  };
  return [
    ...commands.concat(previews).map((command) => subject(command, codeOf(command, written))),
    // What a wrapper runs is a subject of its own, so here a match must start at the wrapper's name.
    ...wrappers.map((wrapper) => subject(wrapper, { text: wrapper.text, quoted: [[1, wrapper.text.length + 1]] })),
    // What could not be read may hide any command.
    ...(unreadable ? fieldSubjects(call, 'command', norm) : []),
  ];
}

const TAKES_TEXT = new Set(['echo', 'printf', 'grep', 'egrep', 'fgrep', 'rg', 'ag']);
const TAKES_MESSAGES = new Set(['git', 'gh', 'glab']);
const MESSAGE_OPTION = /^(?:-[a-z]*m|--message|--title|--body|--description|--notes)(=|$)/;
/** Looking for a word's quotes reads the whole command, which must not add up. */
const MAX_QUOTE_SEARCH = 20_000;

function codeOf({ name, argv, text: whole }: Command, written: string): Required<Subject>['code'] {
  const args = argv.slice(1);
  const quoted: [number, number][] = [];
  let text = whole.slice(0, whole.length - args.reduce((length, arg) => length + arg.length + 1, 0));
  const looksForQuotes = TAKES_TEXT.has(name) && written.length < MAX_QUOTE_SEARCH;
  for (const [index, arg] of args.entries()) {
    const isProse = /\s/.test(arg);
    const isMessage =
      isProse &&
      TAKES_MESSAGES.has(name) &&
      (MESSAGE_OPTION.test(arg) || MESSAGE_OPTION.exec(args[index - 1] ?? '')?.[1] === '');
    const start = text.length;
    text += ` ${isMessage ? `${MESSAGE_OPTION.exec(arg)?.[0] ?? ''}…` : arg}`;
    if (isProse || (looksForQuotes && (written.includes(`"${arg}"`) || written.includes(`'${arg}'`)))) {
      quoted.push([start, text.length]);
    }
  }
  return { text, quoted };
}
