// A command reduced to what its spellings have in common.

import { type Command, shown } from '../../shell';
import { launchedBy } from '../../shell/launchers';
import { byName } from '../../shell/options';
import { baseName, resolvePath } from '../../shell/paths';
import { programName } from '../../shell/state';

export interface Invocation {
  /** A program's bare name, or `run NAME` for a package script. */
  program: string;
  /** With `--name=value` as two words, and each synonym as its first spelling. */
  words: string[];
  /** Where it works, counting options such as `git -C`. */
  folder: string;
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
  const launched = launchedBy(command);
  const own = invocation(command, baseName(command.program), command.args);
  if (!launched) return [own];
  return [own, invocation(command, launched.kind === 'file' ? launched.name : `run ${launched.name}`, launched.args)];
}

function invocation({ name, cwd }: Command, named: string, args: string[]): Invocation {
  const [program = named, ...subcommand] = PROGRAM_SYNONYMS.get(named) ?? [];
  const synonyms = new Map(Object.entries(WORD_SYNONYMS.get(program) ?? {}));
  const words = [...subcommand, ...args]
    .flatMap((arg) => /^(-[\w-]+)=(.*)$/s.exec(arg)?.slice(1) ?? arg)
    .map((word) => synonyms.get(word) ?? word);
  if (program === 'docker' && /^(?:container \w+|image (?:push|pull|build|tag))$/.test(words.slice(0, 2).join(' ')))
    words.shift();

  // After git's subcommand, -C means something else.
  const at = words.findIndex((word, index) => FOLDER_OPTIONS.get(name)?.includes(word) && (name !== 'git' || !index));
  const [, folder = '.'] = at < 0 ? [] : words.splice(at, 2);
  return { program, words, folder: resolvePath(cwd, folder) };
}

/** Words that the text of any spelling holds. A rule is not tried on a command without them. */
export function wordsInEverySpelling({ program, words }: Invocation): string[] {
  const synonyms = Object.values(WORD_SYNONYMS.get(program) ?? {});
  const plain = words.filter((word) => /^\w[\w:-]*$/.test(word) && !synonyms.includes(word));
  return [...shown(programFamily(program)).split(/\s+/), ...plain].map((word) => word.toLowerCase()).reverse();
}

/** `python3` is `python`, but `python3.9` is meant exactly. */
export function programFamily(program: string): string {
  return program.includes('.') ? program : programName(program);
}
