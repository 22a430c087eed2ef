// Programs that print, search or edit text.

import { hasWildcard, resolvePath } from '../shell/paths';
import { fileKey, type RawCommand, type Shell } from '../shell/state';
import { unknown } from '../shell/unknown';
import type { Arguments } from './arguments';
import type { Program, Programs } from './program';
import { edits, ifKnown, lines } from './touches';

const SEARCH_OPTIONS = `-e|--regexp= -f|--file= -m|--max-count= -A|--after-context= -B|--before-context= -C|--context=
  -q|--quiet|--silent -c|--count -l|--files-with-matches -o|--only-matching -v|--invert-match`;
const SEARCH_QUIET = '--quiet --count --files-with-matches --files-without-match';

const GREP: Program = {
  options: `${SEARCH_OPTIONS} -L|--files-without-match -r|-R|--recursive --include= --exclude= --exclude-dir= -d|--directories=`,
  filters: {
    patternUnless: '--regexp --file',
    quiet: SEARCH_QUIET,
    recursive: '--recursive',
    include: '--include',
    hidesValues: matchesOnlyNames,
  },
};

const RIPGREP: Program = {
  options: `${SEARCH_OPTIONS} -g|--glob= --iglob= -t|--type= -T|--type-not= -r|--replace= -j|--threads= -M|--max-columns=
    --max-depth= --ignore=`,
  filters: {
    patternUnless: '--regexp --file',
    quiet: `${SEARCH_QUIET} --files --count-matches`,
    recursive: true,
    include: '--glob --iglob',
    hidesValues: matchesOnlyNames,
  },
};

export const TEXT: Programs = {
  cat: { filters: {}, output: concatenated },
  'tac|nl|rev|less|more|most|bat|batcat|view|strings|xxd|od|hexdump|hd|base32|zcat|zless': { filters: {} },
  'paste|column|fold|fmt|expand|pr|comm|join|envsubst|nano': { filters: {} },
  base64: { options: '-d|-D|--decode', filters: {}, output: decoded },
  'head|tail': { options: '-n|--lines= -c|--bytes= -f|--follow', filters: {}, output: someOfList },
  uniq: {
    options: '-f|--skip-fields= -s|--skip-chars= -w|--check-chars=',
    filters: { output: true },
    output: someOfList,
  },
  sort: {
    options: '-k|--key= -t|--field-separator= -o|--output= -S|--buffer-size= -T|--temporary-directory=',
    filters: { output: '--output' },
    output: ({ stdin }) => (isListOfFiles(stdin) ? stdin : undefined),
  },
  iconv: { options: '-f|--from-code= -t|--to-code= -o|--output=', filters: { output: '--output' } },
  shuf: { options: '-n|--head-count= -i|--input-range= -o|--output=', filters: { output: '--output' } },
  cut: {
    options: '-d|--delimiter= -f|--fields= -c|--characters= -b|--bytes=',
    filters: { hidesValues: (options) => options.value('--delimiter') === '=' && options.value('--fields') === '1' },
  },
  'diff|sdiff|colordiff': { options: '-x|--exclude= -I= -U= -q|--brief', filters: { quiet: '--brief' } },
  'grep|egrep': { ...GREP, output: searchOutput },
  'fgrep|zgrep': GREP,
  rg: { ...RIPGREP, output: searchOutput },
  'ag|ack': RIPGREP,
  'sed|gsed': {
    options: '-e|--expression= -f|--file= -i|--in-place',
    filters: {
      patternUnless: '--expression --file',
      inPlace: '--in-place',
      hidesValues: (_options, script) => REPLACES_VALUES.test(script),
    },
  },
  'awk|gawk|mawk|nawk': {
    options: '-F|--field-separator= -v|--assign= -f|--file= -i|--include=',
    filters: {
      patternUnless: '--file',
      // As in `-i inplace`.
      inPlace: '--include',
      hidesValues: (options, script) =>
        options.value('-F') === '=' && /print \$1\b/.test(script) && !/\$[02-9N]/.test(script),
    },
    evaluates: { language: 'awk', code: ({ operands }) => operands.find((operand) => operand.includes('system(')) },
  },
  'jq|yq|gojq': {
    options: '-f|--from-file= --indent= -o= -p= -i|--inplace',
    normalise: withoutNamedValues,
    filters: {
      patternUnless: '--from-file',
      inPlace: '--inplace',
      hidesValues: (_options, query) => LISTS_KEYS.test(query),
    },
  },
  'vim|vi|nvim': { options: '-c=', filters: { inPlace: '-c -e' } },
  'ed|ex|dos2unix': { options: '-c= -p=', effects: ({ options }) => edits(options.operands.slice(0, 1)) },
  patch: {
    options: '-p|--strip= -i|--input= -d|--directory=',
    effects: ({ options }) => edits(options.operands.slice(0, 1)),
    does: { 'change-working-tree': [''] },
  },
  sd: { effects: ({ options }) => edits(options.operands.slice(2)) },
  'prettier|biome|eslint|rubocop|gofmt': { does: { 'change-working-tree': ['-w|--write|--fix|-a|-A'] } },
  ruff: { does: { 'change-working-tree': ['--fix', 'format'] } },
  'black|isort|rustfmt': { does: { 'change-working-tree': [''] } },
};

/** Such as sed's `s/=.+/=hidden/`. */
const REPLACES_VALUES = /(?:^|;\s*)s(.)(?:\(?=\)?|\\\(=\\\))\.[*+]\$?\1[^&]*\1[gp]*$/;
/** Such as jq's `.env | keys`. */
const LISTS_KEYS = /^(?:\.\w* *\| *)?keys(?:_unsorted)?(?:\[\])?$/;
/** Such as `^[A-Z_]+=`. */
const MATCHES_NAME = /^\^(?:\[\^=#?\]|\[[\w-]+\]|\\w|\w)(?:\[[\w-]+\]|[\w*+\\])*=?$/;
const LONGEST_LIST = 1000;

function matchesOnlyNames(options: Arguments<string>, pattern: string): boolean {
  return options.has('--only-matching') && MATCHES_NAME.test(pattern);
}

/** `--arg NAME VALUE` takes two values. */
function withoutNamedValues(args: string[]): string[] {
  return args.filter((_, index) => ![1, 2].some((back) => /^--arg(?:json)?$/.test(args[index - back] ?? '')));
}

function concatenated({ options, stdin, cwd, remote }: RawCommand, { trace }: Shell): string | undefined {
  const files = options.operands;
  if (files.length === 0) return stdin;
  const texts = files.map((file) =>
    file === '-' ? stdin : trace.reading.written.get(fileKey(resolvePath(cwd, file), remote)),
  );
  return texts.includes(undefined) ? undefined : texts.join('');
}

function decoded({ args, options, stdin }: RawCommand): string | undefined {
  if (args.length !== 1 || !options.has('--decode')) return undefined;
  return ifKnown(stdin, (text) => Buffer.from(text, 'base64').toString());
}

function isListOfFiles(text: string | undefined): text is string {
  return !!text && text.length < LONGEST_LIST && /^(?:[^\s*]*\*\S*\n)+$/.test(text);
}

/** Some of a list of files are still below the same folder. */
function someOfList({ stdin }: RawCommand): string | undefined {
  return isListOfFiles(stdin) ? stdin.replaceAll('\n', `${unknown('(some)')}\n`) : undefined;
}

function searchOutput(command: RawCommand): string | undefined {
  const { options, stdin } = command;
  if (stdin !== undefined) return someOfList(command);
  const roots = options.operands.slice(options.has('--regexp') ? 0 : 1);
  if (!options.has('--files-with-matches --files-without-match') || roots.length === 0) return undefined;
  return lines(roots.map((root) => (hasWildcard(root) ? root : `${root}/**/${unknown('(some files)')}`)));
}
