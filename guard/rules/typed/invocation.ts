// A command reduced to what its spellings have in common.

import { programName } from '../../programs';
import { type Command, Value } from '../../reader';
import { byName } from '../../tables';

export interface Invocation {
  /** A program's bare name, or `run NAME` for a package script. */
  program: string;
  /** With `--name=value` as two words, and each synonym as its first spelling. */
  words: string[];
  /** Those of the words that are not known until it runs. */
  unknownWords: Set<string>;
  /** Where it works, counting options such as `git -C`. */
  folder: Value;
}

const PROGRAM_SYNONYMS = new Map([
  ['docker-compose', ['docker', 'compose']],
  ['gmake', ['make']],
  ['gradlew', ['gradle']],
  ['mvnw', ['mvn']],
]);

const WORD_SYNONYMS = byName<Record<string, string>>({
  git: { '--force': '-f' },
  rm: { '--force': '-f', '--recursive': '-r', '-R': '-r' },
  'npm pnpm bun': { i: 'install', add: 'install', '--global': '-g' },
  'kubectl helm': { '--namespace': '-n', '--filename': '-f' },
  docker: { '--force': '-f' },
});

const FOLDER_OPTIONS = byName({
  git: ['-C'],
  make: ['-C', '--directory'],
  'terraform tofu': ['-chdir'],
  'npm pnpm yarn bun': ['-C', '--dir', '--prefix', '--cwd'],
});

/** Every rule asks about the same commands. */
const known = new WeakMap<Command, Invocation[]>();

/** The command itself, then the file or package script that it starts. */
export function invocationsOf(command: Command): Invocation[] {
  const invocations = known.get(command) ?? readInvocations(command);
  known.set(command, invocations);
  return invocations;
}

function readInvocations(command: Command): Invocation[] {
  const launched = command.launches;
  const own = invocation(command, programOf(command), command.args);
  if (!launched) return [own];
  return [own, invocation(command, launched.kind === 'file' ? launched.name : `run ${launched.name}`, launched.args)];
}

/** Without its folder. */
export function programOf({ program }: Command): string {
  return program.split('/').at(-1)?.text ?? '';
}

function invocation({ name, cwd }: Command, named: string, args: Value[]): Invocation {
  const [program = named, ...subcommand] = PROGRAM_SYNONYMS.get(named) ?? [];
  const synonyms = new Map(Object.entries(WORD_SYNONYMS.get(program) ?? {}));
  const values = [...subcommand.map((word) => new Value(word)), ...args].flatMap((arg) => {
    const nameAndValue = arg.capture(/^(-[\w-]+)=(.*)$/s);
    return nameAndValue.length > 0 ? nameAndValue : [arg];
  });
  const unknowns = new Map(values.filter(({ isKnown }) => !isKnown).map((value) => [value.text, value]));
  const words = values.map(({ text }) => synonyms.get(text) ?? text);
  if (program === 'docker' && /^(?:container \w+|image (?:push|pull|build|tag))$/.test(words.slice(0, 2).join(' ')))
    words.shift();

  // After git's subcommand, -C means something else.
  const at = words.findIndex((word, index) => FOLDER_OPTIONS.get(name)?.includes(word) && (name !== 'git' || !index));
  const [, folder = '.'] = at < 0 ? [] : words.splice(at, 2);
  return {
    program,
    words,
    unknownWords: new Set(unknowns.keys()),
    folder: cwd.resolve(unknowns.get(folder) ?? folder),
  };
}

/** Words that the text of any spelling holds. A rule is not tried on a command without them. */
export function wordsInEverySpelling({ program, words }: Invocation): string[] {
  const synonyms = Object.values(WORD_SYNONYMS.get(program) ?? {});
  const plain = words.filter((word) => /^\w[\w:-]*$/.test(word) && !synonyms.includes(word));
  return [...programFamily(program).split(/\s+/), ...plain].map((word) => word.toLowerCase()).reverse();
}

/** `python3` is `python`, but `python3.9` is meant exactly. */
export function programFamily(program: string): string {
  return program.includes('.') ? program : programName(program);
}
