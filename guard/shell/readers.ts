import { byName, Options } from './options';
import type { Command } from './reading';

/** A program that prints what is in its files or its input. */
interface Reader {
  valued?: string;
  /** Its first operand is a pattern or program, unless one of these options gives that. */
  patternUnless?: string;
  /** Options with which it prints none of the contents. */
  quiet?: string;
  /** Options with which it searches folders; `true` if it always does. */
  recursive?: string | true;
  /** Options whose value limits a search to some names. */
  include?: string;
  /** Options with which it rewrites its files instead. */
  inPlace?: string;
  /** Options that name a file for its output; `true` if its second operand does. */
  output?: string | true;
}

const GREP = '-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context';
const GREP_QUIET = '-q --quiet --silent -c --count -l --files-with-matches --files-without-match';

const READERS = byName<Reader>({
  'cat tac nl rev less more most bat batcat view strings xxd od hexdump hd base64 base32 zcat zless': {},
  'paste column fold fmt expand pr comm join envsubst nano': {},
  uniq: { valued: '-f --skip-fields -s --skip-chars -w --check-chars', output: true },
  iconv: { valued: '-f -t -o --output', output: '-o --output' },
  shuf: { valued: '-n -i -o --output', output: '-o --output' },
  'vim vi nvim': { valued: '-c', inPlace: '-c -e' },
  'head tail': { valued: '-n -c --lines --bytes' },
  sort: { valued: '-k -t -o --output -S -T', output: '-o --output' },
  cut: { valued: '-d -f -c -b --delimiter --fields' },
  'diff sdiff colordiff': { valued: '-x --exclude -I -U', quiet: '-q --brief' },
  'grep egrep fgrep zgrep': {
    valued: `${GREP} --include --exclude --exclude-dir -d`,
    patternUnless: '-e --regexp -f --file',
    quiet: `${GREP_QUIET} -L`,
    recursive: '-r -R --recursive',
    include: '--include',
  },
  'rg ag ack': {
    valued: `${GREP} -g --glob --iglob -t --type -T --type-not -r --replace -j -M --max-depth --ignore`,
    patternUnless: '-e --regexp -f --file',
    quiet: `${GREP_QUIET} --files --count-matches`,
    recursive: true,
    include: '-g --glob --iglob',
  },
  'sed gsed': {
    valued: '-e --expression -f --file',
    patternUnless: '-e --expression -f --file',
    inPlace: '-i --in-place',
  },
  'awk gawk mawk': { valued: '-F -v -f -i', patternUnless: '-f', inPlace: '-i' },
  'jq yq gojq': { valued: '-f --from-file --indent -o -p', patternUnless: '-f --from-file', inPlace: '-i --inplace' },
});

/** Interpreters used as filters, as in `perl -pe`. */
const LINE_FILTER: Reader = { valued: '-e -E -M -I', patternUnless: '-e -E', inPlace: '-i' };

export interface Reads {
  files: string[];
  recursive: boolean;
  /** What becomes of the contents. */
  use: 'printed' | 'rewritten' | 'counted' | { savedTo: string };
  pattern: string | undefined;
}

/** How a command treats its files, if it is one that prints them. With no files, it treats its input so. */
export function readsOf({ name, args }: Command): Reads | undefined {
  const filtersLines = (name === 'perl' || name === 'ruby') && args.some((arg) => /^-[al0-9]*[npi]/.test(arg));
  const reader = filtersLines ? LINE_FILTER : READERS.get(name);
  if (!reader) return undefined;
  const options = new Options(name.endsWith('q') ? withoutNamedValues(args) : args, reader.valued);
  // BSD sed takes an empty suffix after -i.
  const operands = name === 'sed' && options.has('-i') ? options.operands.filter(Boolean) : options.operands;
  const patternFirst = reader.patternUnless !== undefined && !options.has(reader.patternUnless);
  const pattern = patternFirst ? operands[0] : options.values('-e -E --regexp --expression').join('|');
  let files = patternFirst ? operands.slice(1) : operands;
  const recursive = reader.recursive === true || options.has(reader.recursive);
  const names = recursive ? options.values(reader.include).filter((glob) => glob[0] !== '!') : [];
  if (names.length > 0) {
    files = (files.length > 0 ? files : ['.']).flatMap((root) =>
      names.slice(0, 20).map((glob) => `${root}/**/${glob}`),
    );
  }
  const savedTo = reader.output === true ? files.length === 2 && files[1] : options.value(reader.output);
  if (savedTo && !/^(?:-$|\/dev\/(?:std|tty|fd))/.test(savedTo)) {
    return { files: reader.output === true ? files.slice(0, 1) : files, recursive, pattern, use: { savedTo } };
  }
  const hidden = options.has(reader.quiet) || printsOnlyNames(name, options, pattern ?? '');
  return { files, recursive, pattern, use: options.has(reader.inPlace) ? 'rewritten' : hidden ? 'counted' : 'printed' };
}

function withoutNamedValues(args: string[]): string[] {
  return args.filter((_, index) => ![1, 2].some((back) => /^--arg(?:json)?$/.test(args[index - back] ?? '')));
}

/** The usual ways to list `NAME=value` lines without their values. */
function printsOnlyNames(name: string, options: Options, pattern: string): boolean {
  if (pattern.length > 200) return false;
  if (name === 'cut') return options.value('-d --delimiter') === '=' && options.value('-f --fields') === '1';
  if (name.endsWith('awk'))
    return options.value('-F') === '=' && /print \$1\b/.test(pattern) && !/\$[02-9N]/.test(pattern);
  if (name.endsWith('sed')) return /(?:^|;\s*)s(.)(?:\(?=\)?|\\\(=\\\))\.[*+]\$?\1[^&]*\1[gp]*$/.test(pattern);
  if (name.endsWith('q')) return /^(?:\.\w* *\| *)?keys(?:_unsorted)?(?:\[\])?$/.test(pattern);
  return (
    options.has('-o --only-matching') && /^\^(?:\[\^=#?\]|\[[\w-]+\]|\\w|\w)(?:\[[\w-]+\]|[\w*+\\])*=?$/.test(pattern)
  );
}
