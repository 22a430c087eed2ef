import { wordsOf } from './options';
import { unknown } from './unknown';

/** What a `find` or `fd` command matches, as shell patterns, and what it does with the matches. */
export interface Search {
  matches: string[];
  deletes: boolean;
  /** Commands to run, with `{}` for a match. */
  commands: string[][];
}

const NAME_TESTS = '-name -iname';
const PATH_TESTS = '-path -ipath -wholename';
const OTHER_TESTS = `-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -size -user -group -perm -links
  -inum -samefile -lname`;
const ACTIONS = '-exec -execdir -ok -okdir';
const MOST_PATTERNS = 1000;

/** One side of an `-o`. */
interface Alternative {
  names: string[];
  /** It has a test that cannot be followed, such as an age. */
  tested: boolean;
  acts: boolean;
}

export function readFind(args: string[]): Search {
  let index = 0;
  while (/^-[HLP]$/.test(args[index] ?? '')) index++;
  const roots: string[] = [];
  while (index < args.length && !/^[-(!]/.test(args[index] ?? '')) roots.push(args[index++] as string);

  const search: Search = { matches: [], deletes: false, commands: [] };
  let current: Alternative = { names: [], tested: false, acts: false };
  const alternatives = [current];
  const groups: boolean[] = [];
  let negated = false;
  let depth = '**/';
  for (; index < args.length; index++) {
    const arg = args[index] as string;
    // A test after an action does not limit that action.
    const excludes: boolean = negated || groups.at(-1) === true || current.acts;
    negated = arg === '!' || arg === '-not';
    if (arg === '(') groups.push(excludes);
    else if (arg === ')') groups.pop();
    else if ((arg === '-o' || arg === '-or') && groups.length === 0) {
      current = { names: [], tested: false, acts: false };
      alternatives.push(current);
    } else if (wordsOf(NAME_TESTS).has(arg) || wordsOf(PATH_TESTS).has(arg)) {
      const pattern = args[++index] ?? '*';
      if (!excludes) current.names.push(wordsOf(NAME_TESTS).has(arg) ? pattern : pattern.replace(/^(?:\.|\*)\//, ''));
    } else if (arg === '-regex' || arg === '-iregex') {
      const word = /[\w-]{2,}/.exec(args[++index] ?? '')?.[0];
      if (word && !excludes) current.names.push(`*${word}*`);
    } else if (wordsOf(OTHER_TESTS).has(arg)) {
      current.tested = true;
      index++;
    } else if ((arg === '-empty' || arg === '-xtype') && !excludes) current.names.push(EMPTY);
    else if (arg === '-maxdepth' && args[++index] === '1') depth = '';
    else if (arg === '-delete' || arg.startsWith('-print')) {
      search.deletes ||= arg === '-delete';
      current.acts = true;
    } else if (wordsOf(ACTIONS).has(arg)) {
      const command: string[] = [];
      while (++index < args.length && args[index] !== ';' && args[index] !== '+') command.push(args[index] as string);
      search.commands.push(command);
      current.acts = true;
    }
  }

  const acting = alternatives.filter(({ acts }) => acts);
  const names = (acting.length > 0 ? acting : alternatives).flatMap(({ names, tested }) => {
    const narrow = names.filter((name) => name !== '*');
    return narrow.length > 0 ? narrow : [tested ? unknown('(some files)') : '*'];
  });
  search.matches = patterns(roots, depth, names);
  return search;
}

/** Stands for the name of an empty file or folder, or a broken link, with which nothing is lost. */
export const EMPTY = '(empty)';

export function readFd(args: string[]): Search {
  const action = args.findIndex((arg) => /^(?:-x|-X|--exec|--exec-batch)$/.test(arg));
  const own = action < 0 ? args : args.slice(0, action);
  const takesValue = (index: number): boolean =>
    /^(?:-[etdE]|--extension|--type|--exclude)$/.test(own[index - 1] ?? '');
  const [pattern = '', ...roots] = own.filter((arg, index) => arg[0] !== '-' && !takesValue(index));
  const extension = own.find((_, index) => /^(?:-e|--extension)$/.test(own[index - 1] ?? ''));
  const word = pattern === '.' ? '' : pattern.replace(/[\\^$]/g, '');
  const command = args.slice(action + 1).filter((arg) => arg !== ';');
  return {
    matches: patterns(roots, '**/', [extension ? `*${word}.${extension}` : `${word}*`]),
    deletes: false,
    commands: action < 0 ? [] : [command.some((arg) => arg.includes('{}')) ? command : [...command, '{}']],
  };
}

function patterns(roots: string[], depth: string, names: string[]): string[] {
  const few = roots.length * names.length > MOST_PATTERNS ? ['*'] : names;
  return (roots.length > 0 ? roots : ['.']).flatMap((root) => few.map((name) => `${root}/${depth}${name}`));
}
