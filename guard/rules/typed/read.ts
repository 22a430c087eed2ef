// Reads a command that a person typed into a form, with the reader that calls get.

import { programName } from '../../programs';
import { type Command, type Effect, type Reading, readCall, type Value } from '../../reader';
import { baseName } from '../../shell/paths';
import { wordsOf } from '../../tables';
import { imaginedWorld } from '../../world';
import { type Invocation, invocationsOf } from './invocation';

/** Stand-ins, since each session has its own. */
export const TYPED_WORLD = imaginedWorld({ workspace: '/~workspace', home: '/~home' });
/** Completes a text that names no program, such as `AWS_PROFILE=prod`. */
export const ANY_PROGRAM = '_any_program_';

/** One command that a call must run. */
export interface Step {
  /** As it was typed, such as `./bin/deploy`. */
  program: Value;
  invocation: Invocation;
  /** The invocation is of a file or package script that the program starts. */
  launches: boolean;
  variables: [name: string, value: string][];
  /** The wrappers that it must run behind. */
  via: string[];
}

export interface TypedCommand {
  /** A rule fires on the last, if the call has them all. */
  steps: Step[];
  redirects: Pick<Effect, 'kind' | 'path'>[];
  /** The text is a single command, and reading it changed nothing. */
  isPlain: boolean;
}

/** These become the folder and variables of the steps after them. */
const SETS_THE_SCENE = 'cd pushd popd export set';
const ADDS_NOTHING = 'env command exec sh bash zsh dash';
/** They find a program and start it, which other means do just as well. */
const RUNNERS = 'npx pnpx bunx npm pnpm yarn bun uv uvx pipx poetry pipenv pdm bundle python';

/** Undefined if no shell could run it. */
export function readTyped(text: string, keepsRunner: boolean): TypedCommand | undefined {
  const reading = [text, `${text} ${ANY_PROGRAM}`].map(read).find((each) => commandsOf(each).length > 0);
  if (!reading || reading.unreadable) return undefined;
  const commands = commandsOf(reading);
  const acting = commands.filter(({ name }) => !wordsOf(SETS_THE_SCENE).has(name));
  const matters = (name: string): boolean =>
    !wordsOf(ADDS_NOTHING).has(name) && (keepsRunner || !wordsOf(RUNNERS).has(name));
  const variables = [...text.matchAll(/(?<!\w)(\w+)=/g)].map(([, name = '']) => name);
  const stepOf = (command: Command, invocations = invocationsOf(command)): Step => ({
    program: command.program,
    invocation: invocations.at(-1) as Invocation,
    launches: invocations.length > 1,
    variables: variables.flatMap((name): Step['variables'] => {
      const value = command.variables.get(name)?.known;
      return value === undefined ? [] : [[name, value]];
    }),
    via: command.via.filter(matters),
  });

  const wrappers = reading.wrappers.filter(({ name }) => matters(name));
  const inner = new Set([...reading.wrappers, ...commands].map(({ name }) => name));
  const targets = [...text.matchAll(/[<>]\s*["']?([^\s"'<>&|;]+)/g)].map(([, file = '']) => baseName(file));
  return {
    steps: [
      ...wrappers.map((wrapper) => stepOf(wrapper, [ownPart(wrapper, inner)])),
      ...(acting.length > 0 ? acting : commands).map((command) => stepOf(command)),
    ],
    redirects: reading.effects.filter(({ path }) => targets.includes(baseName(path.text))),
    isPlain: commands[0]?.text === text.trim(),
  };
}

function read(command: string): Reading {
  return readCall({ tool: 'Bash', input: { command }, cwd: TYPED_WORLD.workspace }, TYPED_WORLD);
}

function commandsOf({ commands, previews }: Reading): Command[] {
  return [...commands, ...previews];
}

/** `ssh prod` of `ssh prod make release`. */
function ownPart(wrapper: Command, innerNames: Set<string>): Invocation {
  const [whole] = invocationsOf(wrapper) as [Invocation];
  const end = whole.words.findIndex((word) => innerNames.has(programName(word.split(/[\s@]/, 1)[0] ?? '')));
  return end < 0 ? whole : { ...whole, words: whole.words.slice(0, end) };
}
