import type { Parsed } from '../reader/reading';
import type { Arguments } from './arguments';

/** What a command can do that is no effect on a file. Programs say how they do each, and checks ask for them. */
export type Operation =
  | 'destroy-cloud-resources'
  | 'destroy-workloads'
  | 'destroy-volumes'
  | 'destroy-bucket-contents'
  | 'destroy-scheduled-jobs'
  | 'destroy-repository'
  | 'save-destroy-plan'
  | 'apply-saved-plan'
  | 'publish-package'
  // To what users see, unless the command names another stage.
  | 'deploy'
  | 'apply-infrastructure'
  | 'make-public'
  // Any other change to something that runs elsewhere. It matters only where that is production.
  | 'change-service'
  | 'reset-database'
  | 'write-database'
  | 'erase-device'
  | 'erase-volume'
  | 'change-system-packages'
  | 'change-account-tools'
  // Whom these four affect depends on where they would put things.
  | 'change-python-packages'
  | 'change-conda-packages'
  | 'change-node-packages'
  | 'install-build'
  | 'merge-pull-request'
  | 'change-working-tree'
  | 'print-credential'
  | 'skip-tls-checks'
  | 'rewire-hooks';

interface Pattern {
  /** Undefined stands for `...`. */
  words: (RegExp | undefined)[];
  requiredOptions: { names: string; value: RegExp | undefined }[];
  forbiddenOptions: string[];
  forbiddenWords: RegExp[];
}

const compiled = new Map<string, Pattern>();

/**
 * A pattern lists the subcommands and operands that a command starts with, as regexes, and `...` skips any number.
 * `-a|--all` needs one of those options, wherever it stands, and `--acl=public.*` one with such a value. `!` before
 * options or words rules them out.
 */
export function performs({ declaration, options }: Parsed<string>, args: string[], operation: Operation): boolean {
  const patterns = declaration.does?.[operation];
  if (!patterns || args[0] === 'help' || args.at(-1) === 'help' || args.includes('-help')) return false;
  return patterns.some((source) => {
    const pattern = compiled.get(source) ?? compile(source);
    compiled.set(source, pattern);
    const asksForHelp = args.at(-1) === '-h' && pattern.words.length > 0;
    return !asksForHelp && fits(pattern, options);
  });
}

function compile(source: string): Pattern {
  const pattern: Pattern = { words: [], requiredOptions: [], forbiddenOptions: [], forbiddenWords: [] };
  const wholeWord = (regex: string): RegExp => new RegExp(`^(?:${regex})$`, 'i');
  for (const token of source.split(' ').filter(Boolean)) {
    if (token.startsWith('!-')) pattern.forbiddenOptions.push(token.slice(1).replaceAll('|', ' '));
    else if (token.startsWith('!')) pattern.forbiddenWords.push(wholeWord(token.slice(1)));
    else if (token.startsWith('-')) {
      const [names = '', value] = token.split('=');
      pattern.requiredOptions.push({ names: names.replaceAll('|', ' '), value: value ? wholeWord(value) : undefined });
    } else pattern.words.push(token === '...' ? undefined : wholeWord(token));
  }
  return pattern;
}

function fits(pattern: Pattern, options: Arguments<string>): boolean {
  const words = [...options.subcommands, ...options.operands];
  const doubtful = new Set(options.doubtful.map((index) => index + options.subcommands.length));
  return (
    startsWith(words, doubtful, pattern.words) &&
    pattern.requiredOptions.every(({ names, value }) =>
      value ? options.values(names).some((given) => value.test(given)) : options.has(names),
    ) &&
    !pattern.forbiddenOptions.some((names) => options.has(names)) &&
    !pattern.forbiddenWords.some((forbidden) => words.some((word) => forbidden.test(word)))
  );
}

/** A doubtful word may be an option's value, so this follows every way to read the words at once. */
function startsWith(words: string[], doubtful: Set<number>, wanted: Pattern['words']): boolean {
  // For each way, how much of the pattern is matched so far.
  let ways = new Set([0]);
  for (const [index, word] of words.entries()) {
    if (ways.size === 0 || ways.has(wanted.length)) break;
    // A toolchain, as in `cargo +nightly`, or standard input.
    if (word[0] === '+' || word[0] === '-') continue;
    const next = new Set(doubtful.has(index) ? ways : []);
    for (const matched of ways) {
      const skips = wanted[matched] === undefined;
      if (skips) next.add(matched);
      const at = skips ? matched + 1 : matched;
      if (wanted[at]?.test(word)) next.add(at + 1);
    }
    ways = next;
  }
  return ways.has(wanted.length);
}
