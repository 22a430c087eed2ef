// Finds a typed command in a call, however the call spells it.

import { toPhrase } from '@/common/policy/phrases';
import { programName } from '../../programs';
import type { Command, Reading, Value } from '../../reader';
import { baseName, isWithin } from '../../shell/paths';
import type { World } from '../../world';
import type { CommandPattern } from '../pattern';
import type { ExpandedRule } from '../schemas';
import { type Invocation, invocationsOf, programFamily, programOf, wordsInEverySpelling } from './invocation';
import { ANY_PROGRAM, readTyped, type Step, TYPED_WORLD } from './read';
import { holdsWords, type SameWord, startsExactly } from './words';

interface Strictness {
  /** For an exception, which must spare no more than it says. */
  exact: boolean;
  /** `npm run build` is not `pnpm build`, and `python x.py` is not `./x.py`. */
  keepsRunner: boolean;
  /** `bin/deploy` is not `deploy`. */
  keepsPath: boolean;
  anyOrder: boolean;
  ignoreCase: boolean;
}

/** Their arguments are settings and things to do, in any order. */
const TAKES_TARGETS = /^(?:make|gradle|mvn|rake)$/;

/**
 * The forms store a typed command as a regex, which sees one command at a time and one spelling of it.
 * Where a regex stands for plain text, this also looks for what that text would run.
 */
export function typedPattern(source: string, rule: ExpandedRule, field: 'any' | 'unless'): CommandPattern | undefined {
  const phrase = toPhrase(source, true);
  const isCommand = phrase.kind === 'starts' || phrase.kind === 'words';
  const { kind, text } = isCommand ? phrase : toPhrase(source, false);
  const strictness: Strictness = {
    exact: field === 'unless',
    // A nudge or a deny names a better path, which may well be another runner.
    keepsRunner: !isCommand || field === 'unless' || rule.action === 'nudge' || rule.action === 'deny',
    keepsPath: !isCommand,
    anyOrder: kind === 'words',
    ignoreCase: rule.flags === 'i',
  };
  const typed = kind === 'regex' ? undefined : readTyped(text, strictness.keepsRunner);
  const last = typed?.steps.at(-1);
  if (!typed || !last || (typed.isPlain && !isCommand)) return undefined;

  return {
    source,
    needs: last.program.text === ANY_PROGRAM ? [] : wordsInEverySpelling(last.invocation).map((word) => [word]),
    find(reading: Reading, world: World): Set<Command> {
      const commands = [...reading.commands, ...reading.previews, ...reading.wrappers];
      const runs = (step: Step) => (command: Command) => isStep(step, command, world, strictness);
      const hasTheRest =
        typed.steps.slice(0, -1).every((step) => commands.some(runs(step))) &&
        typed.redirects.every(({ kind, path }) =>
          reading.effects.some((effect) => effect.kind === kind && `/${effect.path}`.endsWith(tailOf(path))),
        );
      return new Set(hasTheRest ? commands.filter(runs(last)) : []);
    },
  };
}

function isStep(step: Step, command: Command, world: World, strictness: Strictness): boolean {
  const { exact, keepsRunner, keepsPath, anyOrder, ignoreCase } = strictness;
  const fold = (text: string): string => (ignoreCase ? text.toLowerCase() : text).replace(/\s+/g, ' ');
  const same: SameWord = (typedWord, word) => {
    const typed = inWorld(typedWord, world);
    if (fold(typed) === fold(word)) return true;
    if (exact) return false;
    // `$ENV` was typed for any value, and quoted text for its start.
    if (step.invocation.unknownWords.has(typedWord) || (/\s/.test(typed) && fold(word).startsWith(fold(typed))))
      return true;
    return /[./]/.test(typed + word) && command.cwd.resolve(typed).text === command.cwd.resolve(word).text;
  };
  const sameProgram = (typed: string, program: string): boolean =>
    fold(typed) === fold(program) || (!keepsRunner && programFamily(typed) === programName(program));
  const matches = (typed: Invocation, { program, words, folder }: Invocation): boolean => {
    if (typed.program !== ANY_PROGRAM && !sameProgram(typed.program, program)) return false;
    if (!isInFolder(folder.text, typed.folder, world) && (exact || folder.isKnown)) return false;
    if (exact && !anyOrder) return startsExactly(typed.words, words, same);
    return holdsWords(typed.words, words, same, anyOrder || TAKES_TARGETS.test(program));
  };
  const hasVariable = ([name, typed]: Step['variables'][number]): boolean => {
    const settings = TAKES_TARGETS.test(command.name) ? command.args : [];
    const argument = settings.findLast(({ text }) => text.startsWith(`${name}=`))?.capture(/=(.*)/s)[0];
    const set = argument ?? command.variables.get(name);
    const value = set?.text ?? world.env[name];
    return value !== undefined && (same(typed, value) || (!exact && set?.isKnown === false));
  };

  return (
    invocationsOf(command).some((invocation) => matches(step.invocation, invocation)) &&
    (!keepsRunner ||
      !step.launches ||
      !step.program.isKnown ||
      sameProgram(baseName(step.program.text), programOf(command))) &&
    (!keepsPath || !step.program.matches(/\//) || command.program.text.endsWith(inWorld(step.program.text, world))) &&
    step.via.every((wrapper) => command.via.includes(wrapper)) &&
    step.variables.every(hasVariable)
  );
}

/** `cd infra` may have been typed from any folder of the project, but names none above it. */
function isInFolder(folder: string, typed: Value, { workspace }: World): boolean {
  const isInProject = isWithin(typed.text, TYPED_WORLD.workspace) && isWithin(folder, workspace);
  return `/${isInProject ? folder.slice(workspace.length) : folder}/`.includes(`${tailOf(typed)}/`);
}

function inWorld(typed: string, { home, workspace }: World): string {
  return typed.replaceAll(TYPED_WORLD.home, () => home).replaceAll(TYPED_WORLD.workspace, () => workspace);
}

/** The part of a path that was typed, such as `/infra`. On another machine, paths start from `~` or `.`. */
function tailOf(path: Value): string {
  return !path.isKnown ? '' : `/${path}`.replace(/^\/+(?:~\w*|\.)(?=\/|$)|^\/(?=\/)/, '').replace(/\/$/, '');
}
