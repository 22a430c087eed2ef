import {
  type AndOr,
  type Assignment,
  type Case,
  type Command as CommandNode,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Select,
  type While,
} from 'unbash';
import { LIMITS } from '../limits';
import { wordsOf } from '../tables';
import {
  and,
  both,
  expressionOutcome,
  negated,
  type Outcome,
  or,
  outcomeOf,
  settled,
  TELLS_NOTHING,
} from './conditions';
import { expandText, expandWord, readSubstitutions } from './expansion';
import { hasWildcard } from './paths';
import { readFile, withRedirects } from './redirects';
import { syntaxLength } from './size';
import { type Frame, type Locate, PastLimit, type Shell } from './state';
import { compareNumbers, readArithmetic } from './truth';
import { hasUnknown, unknown } from './unknown';
import { NEXT_OPTION } from './variables';

/** Past this many commands a loop is no longer unrolled: one more round, with an unknown value, stands for the rest. */
const UNROLLED_COMMANDS = 1000;

/** Commands that are taken to succeed, so what follows their `&&` runs. A `cd` keeps its own account of failing. */
const SUCCEEDS = 'cd pushd popd mkdir rm echo export';

/** Rounds of a loop that takes a script's arguments one by one. */
const ARGUMENT_ROUNDS = 64;

export function walkScript(source: ParsedScript | string, shell: Shell, outer: Frame, locate?: Locate): void {
  // Positions in text that is parsed anew, as by `eval`, are not those of the file around it.
  const isNewText = typeof source === 'string' || source.source !== undefined;
  const frame = isNewText && locate !== outer.locate ? { ...outer, locate } : outer;
  const script = typeof source === 'string' ? parseWithinLimits(source, shell) : source;
  const [error] = script.errors ?? [];
  if (error) shell.trace.reading.unreadable ??= `it is not valid shell syntax (${error.message.slice(0, 100)})`;
  if (error) shell.unsure = true;
  walkList(script, shell, frame);
}

/** A script has branches for all its uses, and only those taken count. What the agent types is read whole. */
function resultOf({ succeeds }: Outcome, { place }: Frame): boolean | undefined {
  return place && succeeds;
}

/** Output that only some branches give is not known. */
function blurOutput({ capture, place }: Frame, before: string | undefined): void {
  if (place && capture && capture.text !== before) capture.text += unknown('(output)');
}

function parseWithinLimits(source: string, shell: Shell): ParsedScript {
  if (source.length > LIMITS.commandLength) throw new PastLimit(`it is longer than ${LIMITS.commandLength} characters`);
  if (source.length > LIMITS.syntaxLength && syntaxLength(source) > LIMITS.syntaxLength) {
    throw new PastLimit(`it has more than ${LIMITS.syntaxLength} characters outside heredocs and quotes`);
  }
  shell.trace.spend('expansion', source.length);
  return parse(source);
}

function walkList({ commands }: CompoundList | ParsedScript, shell: Shell, frame: Frame): Outcome {
  shell.trace.descend();
  const { beforeCd, conditions } = shell;
  let outcome = TELLS_NOTHING;
  for (const { command, background } of commands) {
    if (shell.leaving) break;
    shell.beforeCd = undefined;
    outcome = walk(command, background ? { ...shell } : shell, frame);
    // `set -e` does not stop for a failure inside a chain.
    if (!shell.stopsOnError || command.type === 'AndOr') shell.fallbackCwd ??= shell.beforeCd;
  }
  shell.beforeCd = beforeCd;
  // What an early `return` or `continue` has shown holds only to the end of its list.
  shell.conditions = conditions;
  shell.trace.ascend();
  return outcome;
}

function walk(node: PipelineNode | AndOr | CompoundList, shell: Shell, outer: Frame): Outcome {
  const frame = outer.locate ? { ...outer, place: outer.locate(node.pos) } : outer;
  shell.trace.spend('words', 1);
  switch (node.type) {
    case 'Command':
      return walkTestedCommand(node, shell, frame);
    case 'TestCommand':
      return expressionOutcome(node.expression, shell, frame);
    case 'ArithmeticCommand':
      readSubstitutions(node, shell, frame);
      return settled(readArithmetic(node.body, shell));
    case 'Pipeline':
      return walkPipeline(node, shell, frame);
    case 'AndOr':
      return walkChain(node, shell, frame);
    case 'CompoundList':
      return walkList(node, shell, frame);
    case 'BraceGroup':
      return walkList(node.body, shell, frame);
    case 'Subshell':
    case 'Coproc':
      walk(node.body, { ...shell }, frame);
      break;
    case 'Redirected':
      withRedirects(node.redirects, shell, frame, (inner) => walk(node.command, shell, inner));
      break;
    case 'Function':
      shell.functions.set(node.name.value, { body: node.body, locate: frame.locate });
      break;
    case 'If':
      walkIf(node, shell, frame);
      break;
    case 'Case':
      walkCase(node, shell, frame);
      break;
    case 'For':
    case 'Select':
      walkFor(node, shell, frame);
      break;
    case 'While':
      walkWhile(node, shell, frame);
      break;
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) readSubstitutions(part, shell, frame);
      walkRound(node.body, shell, { ...frame, loop: 'for' }, false);
      break;
    default:
      readSubstitutions(node, shell, frame);
  }
  return TELLS_NOTHING;
}

function walkTestedCommand(node: CommandNode, shell: Shell, frame: Frame): Outcome {
  const returned = walkCommand(node, shell, frame);
  if (returned !== undefined) return settled(returned);
  const command = shell.trace.reading.commands.at(-1);
  // A variable may hold the test, as in `if $FORCE`.
  const variable = frame.place && /^"?\$\{?(\w+)\}?"?$/.exec(node.name?.text ?? '')?.[1];
  const name = variable ? shell.variables.get(variable) : node.name?.value;
  // The last command may be an earlier one, or one inside a function or a wrapper.
  const isThisOne = command && command.program === name && !shell.functions.has(command.program);
  return (isThisOne && command.declaration.tests?.(command, shell)) || TELLS_NOTHING;
}

function walkPipeline({ commands, prefixes }: Pipeline, shell: Shell, frame: Frame): Outcome {
  let { stdin } = frame;
  let outcome = TELLS_NOTHING;
  for (const [index, command] of commands.entries()) {
    const capture = index < commands.length - 1 ? { text: '' } : frame.capture;
    outcome = walk(command, commands.length > 1 ? { ...shell } : shell, { ...frame, stdin, capture });
    stdin = capture?.text;
  }
  const negations = prefixes.filter(({ type }) => type === 'Negation');
  return negations.length % 2 === 1 ? negated(outcome) : outcome;
}

function walkChain({ commands, operators }: AndOr, shell: Shell, frame: Frame): Outcome {
  const recorded = shell.trace.reading.commands;
  let { after } = frame;
  let { conditions } = shell;
  let certain = shell.variables;
  let mayBeSkipped = false;
  let outcome = TELLS_NOTHING;
  let isSettled = true;
  let { unsure } = shell;
  const output = frame.capture?.text;
  for (const [index, command] of commands.entries()) {
    const isFallback = operators[index - 1] === '||';
    const result = resultOf(outcome, frame);
    if (shell.leaving) break;
    if (result === isFallback) continue;
    if (index > 0 && result === undefined && (isFallback || mayBeSkipped)) isSettled = false;
    shell.unsure ||= !isSettled;
    if (isFallback && result === false && isSettled) {
      outcome = walk(command, shell, frame);
    } else if (isFallback) {
      const start = shell.beforeCd ?? shell.cwd;
      const failed = { ...shell, cwd: start, beforeCd: undefined, exited: false };
      failed.conditions = both(conditions, outcome.ifFalse);
      // The output of a fallback would only garble that of what it stands in for.
      const fallback = walk(command, failed, frame.capture ? { ...frame, capture: { text: '' } } : frame);
      if (failed.cwd !== start) shell.beforeCd = failed.cwd;
      if (failed.exited) {
        unsure = true;
        shell.beforeCd = undefined;
        conditions = both(conditions, outcome.ifTrue);
      } else shell.variables = shell.variables.merged([failed.variables]);
      after = frame.after;
      mayBeSkipped = !failed.exited && mayFail(command);
      outcome = or(outcome, fallback);
    } else {
      const before = recorded.length;
      const { cwd, fallbackCwd, beforeCd, exited } = shell;
      shell.conditions = both(conditions, outcome.ifTrue);
      const next = walk(command, shell, after === frame.after ? frame : { ...frame, after });
      if (command.type === 'Command' && recorded.length > before) after = recorded.at(-1);
      if (mayBeSkipped && shell.cwd !== cwd) shell.beforeCd = beforeCd ?? fallbackCwd ?? cwd;
      mayBeSkipped ||= mayFail(command);
      if (shell.exited && !exited) conditions = both(conditions, outcome.ifFalse);
      if (index === 0) outcome = next;
      else if (mayFail(command)) outcome = and(outcome, next);
    }
    if (!isSettled && shell.leaving) [shell.leaving, unsure] = [undefined, true];
    if (index === 0 || (frame.place && isSettled)) certain = shell.variables;
  }
  if (!isSettled) shell.unsure = unsure;
  if (!isSettled && mayBeSkipped && commands.slice(0, -1).some(mayFail)) blurOutput(frame, output);
  // Only the first command is sure to have run.
  if (shell.variables !== certain) shell.variables = certain.merged([shell.variables]);
  shell.conditions = conditions;
  return outcome;
}

function mayFail(node: AndOr['commands'][number]): boolean {
  return node.type !== 'Command' || (!!node.name && !wordsOf(SUCCEEDS).has(node.name.value));
}

/** Of several branches, the first whose test succeeds is taken. */
interface Branch {
  test(): Outcome;
  body: CompoundList;
}

function walkIf(node: If, shell: Shell, frame: Frame): void {
  const branches = [node, ...node.elif].map(
    ({ clause, then }): Branch => ({ test: () => walkList(clause, shell, frame), body: then }),
  );
  if (node.else) branches.push({ test: () => settled(true), body: node.else });
  walkBranches(branches, shell, frame);
}

function walkCase({ word, items }: Case, shell: Shell, frame: Frame): void {
  const value = expandText(word, shell, frame);
  const fallsThrough = items.some(({ terminator }) => terminator === ';&' || terminator === ';;&');
  const branches = items.map(({ pattern, body }): Branch => {
    const choices = pattern.map((choice) => expandText(choice, shell, frame));
    return {
      test: () => (fallsThrough ? TELLS_NOTHING : outcomeOf({ kind: 'matches', value, choices, holds: true }, shell)),
      body,
    };
  });
  walkBranches(branches, shell, frame);
}

function walkBranches(branches: Branch[], shell: Shell, frame: Frame): void {
  const ends: Shell[] = [];
  const { cwd, fallbackCwd } = shell;
  let afterwards = shell.conditions;
  const output = frame.capture?.text;
  let unsettled = 0;
  for (const { test, body } of branches) {
    const outcome = test();
    const { ifTrue, ifFalse } = outcome;
    const result = resultOf(outcome, frame);
    if (result === false) continue;
    if (result && unsettled === 0) {
      shell.conditions = afterwards;
      walkList(body, shell, frame);
      return;
    }
    unsettled++;
    // A `cd` in the condition has succeeded by the time the body runs.
    const branch = { ...shell, fallbackCwd, exited: false, unsure: true, conditions: both(shell.conditions, ifTrue) };
    walkList(body, branch, frame);
    if (!branch.exited) ends.push(branch);
    else if (shell.cwd !== cwd) shell.fallbackCwd = fallbackCwd;
    shell.conditions = both(shell.conditions, ifFalse);
    // While every branch so far leaves, what follows runs only if none was taken.
    if (ends.length === 0) afterwards = shell.conditions;
    if (result) break;
  }
  blurOutput(frame, output);
  shell.unsure ||= ends.length < unsettled;
  if (frame.place && ends.some(({ parameters }) => parameters !== shell.parameters)) shell.parameters = undefined;
  shell.conditions = afterwards;
  shell.trace.spend('expansion', shell.variables.size * ends.length);
  shell.variables = shell.variables.merged(ends.map(({ variables }) => variables));
  const moved = ends.find((end) => end.cwd !== shell.cwd);
  if (moved) {
    shell.fallbackCwd ??= shell.cwd;
    shell.cwd = moved.cwd;
  }
}

function walkFor(node: For | Select, shell: Shell, frame: Frame): void {
  const name = node.name.value;
  const items = node.wordlist?.flatMap((word) => expandWord(word, shell, frame)) ?? shell.parameters?.slice(1) ?? [];
  if (frame.place && items.length === 0 && (node.wordlist || shell.parameters)) return;
  let goesOn = true;
  unroll(items, name, shell, (item) => {
    if (!goesOn) return;
    shell.variables = shell.variables.with(name, [item]);
    goesOn = walkRound(node.body, shell, { ...frame, loop: 'for' }, !hasUnknown(item) && !hasWildcard(item));
  });
}

/** Reads the body of a loop once. Returns false if the loop surely ends there. */
function walkRound(body: CompoundList, shell: Shell, frame: Frame, isSure: boolean): boolean {
  const { unsure, variables } = shell;
  shell.unsure ||= !isSure;
  walkList(body, shell, frame);
  const { leaving } = shell;
  if (!isSure || leaving === 'continue' || leaving === 'break') shell.leaving = undefined;
  if (isSure) return !leaving || leaving === 'continue';
  shell.unsure = unsure || !!leaving;
  if (frame.place) shell.variables = variables.merged([shell.variables]);
  return true;
}

function walkWhile(node: While, shell: Shell, frame: Frame): void {
  const lines = frame.stdin?.split('\n').filter(Boolean) ?? [];
  unroll(lines, 'line', shell, (line) => {
    const round: Frame = { ...frame, stdin: frame.stdin && line, loop: 'while' };
    for (let count = 0; count < ARGUMENT_ROUNDS; count++) {
      const [parameters, option] = [shell.parameters, shell.variables.get(NEXT_OPTION)];
      const outcome = walkList(node.clause, shell, round);
      const result = resultOf(node.kind === 'until' ? negated(outcome) : outcome, frame);
      if (result === false) return;
      const goesOn = walkRound(node.body, shell, { ...round, stdin: undefined }, result === true);
      const tookArgument = shell.parameters !== parameters || shell.variables.get(NEXT_OPTION) !== option;
      if (frame.place && !result && tookArgument) shell.parameters = undefined;
      if (!result || !goesOn || !tookArgument) return;
    }
  });
}

function unroll(items: readonly string[], name: string, shell: Shell, round: (item: string) => void): void {
  let done = 0;
  for (const item of items) {
    if (shell.trace.spent.commands > UNROLLED_COMMANDS) break;
    round(item);
    done++;
  }
  if (done === 0 || done < items.length) round(unknown(`$${name}`));
}

/** Returns whether it succeeds, for a function of which that is known. */
function walkCommand(node: CommandNode, shell: Shell, frame: Frame): boolean | undefined {
  const { trace } = shell;
  trace.spend('commands', 1);
  const argv = node.name ? expandWord(node.name, shell, frame) : [];
  for (const arg of node.suffix) {
    if (arg.type === 'Word') for (const field of expandWord(arg, shell, frame)) argv.push(field);
    else if (arg.type === 'Assignment')
      argv.push(assign(arg, shell, frame, argv[0] === 'export' || /^-\w*x/.test(argv[1] ?? '')));
  }
  trace.spend('words', argv.length);

  // Assignments in front of a command hold for that command alone.
  const own = argv.length > 0 && node.prefix.length > 0 ? { ...shell } : shell;
  for (const item of node.prefix) if (item.type === 'Assignment') assign(item, own, frame, own !== shell);

  const { redirects } = node;
  const [only] = redirects;
  let succeeds: boolean | undefined;
  if (!only) succeeds = run(argv, own, frame);
  else if (!node.name && frame.capture && only.operator === '<' && only.target) {
    frame.capture.text += readFile(expandText(only.target, shell, frame), shell, frame);
  } else withRedirects(redirects, shell, frame, (inner) => run(argv, own, inner));

  if (own !== shell && argv[0] === 'read') shell.variables = own.variables;
  if (frame.place && argv[0] === 'exec' && argv.length > 1) shell.leaving = 'exit';
  return succeeds;
}

/** Returns the assignment as text, for `export` and its kind. */
function assign({ name, value, append, index }: Assignment, shell: Shell, frame: Frame, exported: boolean): string {
  const earlier = append || index ? (shell.variables.all(name) ?? []) : [];
  let values: string[];
  if (value.type === 'ArrayValue') {
    values = [...earlier, ...value.elements.flatMap((word) => expandWord(word, shell, frame))];
  } else {
    const text = expandText(value, shell, frame);
    // An element that is not there yet, or whose place is unknown, goes at the end.
    const place = index ? Number(expandText(index, shell, frame)) : 0;
    const at = place in earlier ? place : earlier.length;
    values = earlier.toSpliced(at, 1, (append ? (earlier[at] ?? '') : '') + text);
  }
  shell.trace.spend('expansion', shell.variables.size + values.length);
  shell.variables = shell.variables.with(name, values, exported);
  return `${name}=${values.join(' ')}`;
}

function run(argv: string[], shell: Shell, frame: Frame): boolean | undefined {
  const [name] = argv;
  if (name === undefined) return;
  const { trace } = shell;
  const definition = hasUnknown(name) || trace.active.has(name) ? undefined : shell.functions.get(name);
  if (!definition) {
    trace.read.command(argv, shell, frame);
    return;
  }
  const { parameters, variables } = shell;
  const locals = new Set<string>();
  shell.parameters = [parameters?.[0] ?? name, ...argv.slice(1)];
  trace.active.add(name);
  const { body, locate } = definition;
  let succeeds: boolean | undefined;
  const read = (): void => {
    ({ succeeds } = walk(body, shell, { ...frame, locals, locate }));
  };
  if (locate && !frame.place) trace.inScript(read);
  else read();
  if (shell.leaving === 'return') succeeds = compareNumbers(trace.reading.commands.at(-1)?.args[0] ?? '', '-eq', '0');
  if (shell.leaving === 'return' || !frame.place) shell.leaving = undefined;
  trace.active.delete(name);
  shell.parameters = parameters;
  for (const local of locals) {
    trace.spend('expansion', shell.variables.size);
    shell.variables = shell.variables.with(local, variables.all(local) ?? [unknown(`$${local}`)]);
  }
  // It may have returned earlier.
  return shell.unsure ? undefined : succeeds;
}
