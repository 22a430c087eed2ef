import type { RawCommand } from '../shell/state';
import { unknown } from '../shell/unknown';
import { wordsOf } from '../tables';
import { runForEach } from './for-each';
import type { Program, Programs } from './program';
import { each, lines } from './touches';

const FD_ACTIONS = '-x --exec -X --exec-batch';

export const FIND: Programs = {
  // Its arguments are an expression, which no list of options can describe.
  find: searcher(({ args }) => readFind(args)),
  'fd|fdfind': {
    options: '-e|--extension= -t|--type= -d|--max-depth= -E|--exclude= -x|--exec -X|--exec-batch',
    lastOptions: FD_ACTIONS,
    ...searcher(readFd),
  },
};

function searcher(read: (command: RawCommand) => Search): Program {
  return {
    effects(command) {
      const { matches, deletes } = read(command);
      return deletes ? each('delete', matches, true) : [];
    },
    output(command) {
      const { matches, commands } = read(command);
      return commands.length > 0 ? '' : lines(matches);
    },
    alsoRuns(command, shell, frame) {
      const { matches, commands } = read(command);
      const inner = { ...frame, via: [...frame.via, command.name] };
      for (const argv of commands) runForEach(argv, '{}', matches, shell, inner);
    },
  };
}

/** What a `find` or `fd` command matches, as shell patterns, and what it does with the matches. */
interface Search {
  matches: string[];
  deletes: boolean;
  /** Commands to run, with `{}` for a match. */
  commands: string[][];
}

const NAME_TESTS = '-name -iname';
const PATH_TESTS = '-path -ipath -wholename';
/** These leave out no file. Any word that is not known is taken for a test that does. */
const NOT_TESTS = `-a -and -o -or -not -true -prune -depth -d -mindepth -maxdepth -xdev -mount -follow -daystart -noleaf -regextype
  -ignore_readdir_race -ls -type -empty -xtype`;
const ACTIONS = '-exec -execdir -ok -okdir';
const MOST_PATTERNS = 1000;

/** One side of an `-o`. */
interface Alternative {
  names: string[];
  /** From a test such as `-path './src/*'`, which holds for all of the names. */
  folder?: string;
  /** From `-type`, if that leaves out both files and folders. */
  special?: string;
  /** It has a test that cannot be followed, such as an age. */
  tested: boolean;
  acts: boolean;
}

function readFind(args: string[]): Search {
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
      const name = wordsOf(NAME_TESTS).has(arg) ? pattern : pattern.replace(/^(?:\.|\*)\//, '');
      if (!excludes && groups.length === 0 && name.endsWith('/*')) current.folder = name.slice(0, -2);
      else if (!excludes) current.names.push(name);
    } else if (arg === '-regex' || arg === '-iregex') {
      const word = /[\w-]{2,}/.exec(args[++index] ?? '')?.[0];
      if (word && !excludes) current.names.push(`*${word}*`);
    } else if (arg === '-type') {
      if (/^[lps]$/.test(args[++index] ?? '') && !excludes && groups.length === 0)
        current.special = '(links, pipes or sockets)';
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
    } else if (/^-[a-z]/.test(arg) && !wordsOf(NOT_TESTS).has(arg) && !current.acts) current.tested = true;
  }

  const acting = alternatives.filter(({ acts }) => acts);
  const names = (acting.length > 0 ? acting : alternatives).flatMap(({ names, folder, special, tested }) => {
    const narrow = names.filter((name) => name !== '*');
    if (folder) return narrow.length > 0 ? narrow.map((name) => `${folder}/**/${name}`) : [`${folder}/*`];
    return narrow.length > 0 ? narrow : [special ?? (tested ? unknown('(some files)') : '*')];
  });
  search.matches = patterns(roots, depth, names);
  return search;
}

/** Stands for the name of an empty file or folder, or a broken link, with which nothing is lost. */
export const EMPTY = '(empty)';

function readFd({ args, options }: RawCommand): Search {
  const action = args.findIndex((arg) => wordsOf(FD_ACTIONS).has(arg));
  const ownOperands =
    action < 0 ? options.operands : options.operands.slice(0, options.operands.length - (args.length - action - 1));
  const [pattern = '', ...roots] = ownOperands;
  const [extension] = options.values('--extension');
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
