import { createContext, Script } from 'node:vm';
import { messageOf } from '../errors';
import { processorTime } from '../running-time';
import type { World } from '../world';
import type { CommandPattern, Pattern, RegexPattern } from './pattern';
import type { Subject } from './subjects';

/** One pattern over the subjects that it may match. */
export interface Search {
  pattern: Pattern;
  field: 'any' | 'unless';
  subjects: Subject[];
  world: World;
  /** Receives those that it does match. */
  found: Set<Subject>;
  giveUp(reason: string): void;
}

const FIRST_TRY_MS = 50;
const RETRY_MS = 250;
const TOO_SLOW = 'took too long';
/** A sound regex reads many times more in a millisecond. */
const CHARACTERS_PER_MS = 20_000;
/** The processor time for all of a call's regexes. */
export const SEARCH_BUDGET_MS = 900;

/**
 * Runs the searches under one time limit, since setting a limit costs more than most searches.
 * One that overruns it is retried alone once the others are done, then given up. `deadline` is in processor time.
 */
export function runSearches(searches: Search[], deadline: number): void {
  const slow: Search[] = [];
  let next = 0;
  while (next < searches.length) {
    const failure = within(FIRST_TRY_MS, deadline, searches[next], () => {
      for (; next < searches.length; next++) run(searches[next] as Search);
    });
    if (failure) slow.push(...searches.slice(next, ++next));
  }
  for (const search of slow) {
    // The limit is kept by the clock, which also runs while this process is frozen or waits for a processor.
    const fairTryEnds = Math.min(processorTime() + RETRY_MS / 2, deadline);
    let failure: string | undefined;
    do failure = within(RETRY_MS, deadline, search, () => run(search));
    while (failure === TOO_SLOW && processorTime() < fairTryEnds);
    if (failure) search.giveUp(failure);
  }
}

function run(search: Search): void {
  if ('regex' in search.pattern) runRegex(search.pattern, search);
  else runTyped(search.pattern, search);
}

function runTyped(pattern: CommandPattern, { subjects, world, found }: Search): void {
  const reading = subjects[0]?.origin?.reading;
  const commands = reading && pattern.find(reading, world);
  for (const subject of subjects) if (subject.origin && commands?.has(subject.origin.command)) found.add(subject);
}

function runRegex(pattern: RegexPattern, { field, subjects, found }: Search): void {
  const { regex } = pattern;
  for (const subject of subjects) {
    const { code, spellings } = subject;
    const matches =
      field === 'any' && code
        ? startsOutside(regex, code.text, code.quoted)
        : spellings.some((text) => startsOutside(regex, text, []));
    if (matches || matchesAlias(pattern, subject)) found.add(subject);
  }
}

function matchesAlias({ regex, source, negates }: RegexPattern, { aliases = [] }: Subject): boolean {
  // Any path can be written to start with `./`, `../` or `~/`, which must not make `^\.` match them all.
  const isMeant = (alias: string): boolean =>
    source.replaceAll('\\', '').includes(/^(?:\.\.?|~)\//.exec(alias)?.[0] ?? '');
  return !negates && aliases.some((alias) => isMeant(alias) && startsOutside(regex, alias, [[1, alias.length + 1]]));
}

/** Whether a match starts outside all the ranges, which are in order. */
function startsOutside(regex: RegExp, text: string, ranges: [number, number][]): boolean {
  regex.lastIndex = 0;
  let match = regex.exec(text);
  for (const [start, end] of ranges) {
    if (!match || match.index < start) break;
    if (match.index >= end) continue;
    regex.lastIndex = end;
    match = regex.exec(text);
  }
  return match !== null;
}

// Only a script run by `vm` can be stopped in the middle of a regex.
let sandbox: { work?: () => void } | undefined;
const callWork = new Script('work()');

let hasOuterLimit = false;

/** For judging in bulk: one limit on all of `work`, in place of one for each search. Undefined if it overran. */
export function underOneLimit<Result>(milliseconds: number, work: () => Result): Result | undefined {
  let result: Result | undefined;
  within(milliseconds, Number.POSITIVE_INFINITY, undefined, () => {
    hasOuterLimit = true;
    result = work();
  });
  hasOuterLimit = false;
  return result;
}

/** Says why the work did not finish, if it did not. */
function within(baseMs: number, deadline: number, first: Search | undefined, work: () => void): string | undefined {
  if (hasOuterLimit) return void work();
  const characters = first?.subjects.reduce((sum, { lowerCase }) => sum + lowerCase.length, 0) ?? 0;
  const timeout = Math.floor(Math.min(baseMs + characters / CHARACTERS_PER_MS, deadline - processorTime()));
  if (timeout <= 0) return 'ran out of time';
  sandbox ??= createContext();
  sandbox.work = work;
  try {
    callWork.runInContext(sandbox, { timeout });
    return undefined;
  } catch (error) {
    const timedOut = (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    return timedOut ? TOO_SLOW : `failed (${messageOf(error)})`;
  } finally {
    sandbox.work = undefined;
  }
}
