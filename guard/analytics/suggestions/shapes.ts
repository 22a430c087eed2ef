// The ways to describe a command that a rule could match.

import { literal } from '@/common/text';
import { MASK } from '../../audit/redact';
import { type Command, readCall } from '../../reader';
import { EXAMPLE_WORLD } from '../../rules/examples';
import { wordsOf } from '../../tables';
import type { ToolCall } from '../../types';

/** Never the subject of a rule. */
const PLUMBING = wordsOf(`cd pushd popd pwd echo printf export set unset true false : exit sleep wait read [ [[ test`);
/** These do whatever their script says. */
const INTERPRETERS = wordsOf('python python2 python3 node ruby perl php java bash sh zsh source . eval deno bun tsx');
/** These do too many things for the name alone to be a mistake. */
const EVERYDAY = wordsOf(`
  git gh npm npx pnpm yarn pip pip3 uv uvx poetry cargo go make docker kubectl helm terraform aws gcloud az brew apt apt-get
  ls cat head tail wc sort uniq cut tr tee grep egrep rg find xargs sed awk jq diff cmp which type command
  rm cp mv mkdir touch ln chmod tar curl wget ssh kill pkill pgrep ps lsof`);
/** With exit code 1 and no text, these only answer "no". */
const PREDICATES = wordsOf('grep egrep rg diff cmp which type command pkill pgrep lsof');
/** Tests, builds and linters, which are meant to fail until the work is done. */
const CHECKERS = wordsOf(`
  pytest py.test unittest tox nox jest vitest mocha playwright cypress rspec phpunit ctest
  tsc eslint biome prettier ruff mypy pyright flake8 pylint black golangci-lint rubocop shellcheck
  make cmake ninja gcc g++ clang rustc javac mvn mvnw gradle gradlew bazel xcodebuild`);
/** These start a checker, or a task with a name like one. */
const RUNNERS = wordsOf(`
  npm npx pnpm yarn bunx uv uvx poetry bundle cargo go dotnet mix swift zig dart flutter sbt composer
  docker just rake mise nx turbo next vite`);
const CHECKING_TASK =
  /(?:^|[/_:.-])(?:run)?(?:t|tests?|spec|e2e|build|compile|lint|check|typecheck|vet|clippy)(?:[_:.-]|$)/;

const WORD = /^(?!-)[\w./:@+-]{1,60}$/;
const FLAG = /^--?[a-z][\w-]{0,40}(?==|$)/i;
const MAX_WORDS = 2;
const MAX_FLAGS = 6;
const MAX_COMMANDS = 20;

export interface Shape {
  /** The program and its first arguments, then perhaps one flag: `git push --force`. */
  label: string;
  words: string[];
  flag?: string;
  /** A rule on it would fire on much that is sound. */
  broad: boolean;
  /** An everyday program and a flag, such as `ls -la`: a mistake only where the flag is at fault. */
  everyday?: boolean;
}

/** One command of a call. */
export interface Step {
  program: string;
  text: string;
  /** The bare program first. */
  shapes: Shape[];
  checksWork: boolean;
  isPredicate: boolean;
  /** Its exit code is lost in a pipe, or it only filters another's output. */
  piped: boolean;
}

export function stepsOf(call: ToolCall): Step[] {
  const { commands } = readCall(call, EXAMPLE_WORLD);
  return commands.slice(0, MAX_COMMANDS).flatMap((command) => stepOf(command) ?? []);
}

function stepOf({ text, argv, sources }: Command): Step | undefined {
  const [program = ''] = text.split(' ', 1);
  if (PLUMBING.has(program) || !WORD.test(program)) return undefined;
  const args = argv.slice(1);
  const interprets = INTERPRETERS.has(program.replace(/(?<=\d)\.\d+$/, ''));
  const lead = interprets && args[0] === '-m' ? [program, '-m'] : [program];
  const rest = args.slice(lead.length - 1);
  const leading = rest.slice(0, MAX_WORDS);
  const end = leading.findIndex((arg) => !WORD.test(arg) || arg.includes(MASK));
  const words = end < 0 ? leading : leading.slice(0, end);
  const flags = [...new Set(rest.flatMap((arg) => FLAG.exec(arg) ?? []))].slice(0, MAX_FLAGS);

  const operands = rest.filter((arg) => WORD.test(arg)).slice(0, MAX_WORDS);

  const shapes = [shape([program], undefined, interprets || EVERYDAY.has(program))];
  const everyday = EVERYDAY.has(program);
  if (!interprets) shapes.push(...flags.map((flag) => ({ ...shape([program], flag, false), everyday })));
  for (let count = 1; count <= words.length; count++) {
    const start = [...lead, ...words.slice(0, count)];
    shapes.push(shape(start, undefined, start.length === 2 && /^(?:run|exec)$/.test(start[1] ?? '')));
    shapes.push(...flags.map((flag) => shape(start, flag, false)));
  }
  return {
    program,
    text,
    shapes,
    checksWork: [program, ...(interprets || RUNNERS.has(program) ? operands : [])].some(
      (word) => CHECKERS.has(word) || CHECKING_TASK.test(word),
    ),
    isPredicate: PREDICATES.has(program),
    piped: sources.length > 0,
  };
}

function shape(words: string[], flag: string | undefined, broad: boolean): Shape {
  return { label: flag ? `${words.join(' ')} ${flag}` : words.join(' '), words, flag, broad };
}

/** For a rule with `"match": "commands"`. */
export function patternOf({ words, flag }: Shape): string {
  const start = `^${literal(words.join(' '))}`;
  return flag ? `${start} (.* )?${literal(flag)}([ =]|$)` : `${start}( |$)`;
}
