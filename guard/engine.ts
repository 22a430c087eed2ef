import { ACTIONS } from '@/common/actions';
import { messageOf } from './errors';
import { editsInPatch } from './patch';
import { type Command, type Reading, readCall } from './reader';
import { type CompiledRule, compileFile } from './rules/compile';
import { mayMatch } from './rules/pattern';
import { runSearches, SEARCH_BUDGET_MS, type Search } from './rules/search';
import { describeFault } from './rules/shape';
import { findingSubjects, type Subject, textSubjects, WHOLE_CALL } from './rules/subjects';
import { processorTime } from './running-time';
import { digestOf, inScript, withoutScripts } from './scripts/findings';
import type { Finding, GuardError, Hit, ToolCall, Verdict } from './types';
import type { World } from './world';

export interface Policy {
  readonly rules: readonly CompiledRule[];
  /** What was left out of the file. Every verdict repeats it. */
  readonly errors: readonly GuardError[];
}

/** Takes a rules file, sound or not, and never throws: a broken rule is skipped and the others still decide. */
export function compilePolicy(file: unknown): Policy {
  const { rules, faults } = compileFile(file);
  return Object.freeze({
    rules: Object.freeze(rules.filter(({ source }) => source.enabled !== false)),
    errors: Object.freeze(faults.map((fault) => ({ ruleId: fault.ruleId, message: describeFault(fault) }))),
  });
}

/** A rule, with what it may still fire on. */
interface Suspicion {
  rule: CompiledRule;
  subjects: Subject[];
}

const NO_SUBJECTS: Subject[] = [];

/** Never throws. */
export function judge(call: ToolCall, policy: Policy, world: World): Verdict {
  const errors = [...policy.errors];
  const read = reader(call, world);
  const subjectsFor = subjectFinder(call, world, read);
  // One Codex patch stands for many edits, and a rule about edits must see each of them.
  const edits = editsInPatch(call).map((edit) => ({
    edit,
    subjectsFor: subjectFinder(edit, world, reader(edit, world)),
  }));
  const suspicions: Suspicion[] = [];
  for (const rule of policy.rules) {
    try {
      let subjects = rule.appliesTo(call) ? subjectsFor(rule) : NO_SUBJECTS;
      if (subjects.length === 0 && edits.length > 0 && !(rule.inspect && rule.appliesTo(call))) {
        subjects = edits.flatMap((each) => (rule.appliesTo(each.edit) ? each.subjectsFor(rule) : []));
      }
      if (isWorthSearching(rule, subjects)) suspicions.push({ rule, subjects });
    } catch (error) {
      errors.push({ ruleId: rule.source.id, message: messageOf(error) });
    }
  }
  if (suspicions.length === 0) return verdictOf([], errors);
  const deadline = processorTime() + SEARCH_BUDGET_MS;
  const fired = narrow(narrow(suspicions, 'any', world, deadline, errors), 'unless', world, deadline, errors);
  const hits = fired.map((suspicion) => hitOf(suspicion, world));
  const waivable = hits.filter(({ action }) => action === 'ask' || action === 'deny');
  const scripts = waivable.length > 0 && call.tool === 'Bash' && digestOf(read());
  if (scripts) for (const hit of waivable) hit.scripts = scripts;
  return verdictOf(hits, errors);
}

/** The strictest action wins, and severity breaks ties. */
export function verdictOf(hits: Hit[], errors: GuardError[]): Verdict {
  const sorted = hits.toSorted(
    (a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action) || b.severity - a.severity,
  );
  const strictest = sorted[0]?.action ?? 'monitor';
  return { decision: strictest === 'monitor' ? 'allow' : strictest, hits: sorted, errors };
}

function reader(call: ToolCall, world: World): () => Reading {
  let reading: Reading | undefined;
  return () => (reading ??= readCall(call, world));
}

/** Reads the call, and each of its fields, at most once and only if a rule needs it. */
function subjectFinder(call: ToolCall, world: World, readWhole: () => Reading): (rule: CompiledRule) => Subject[] {
  let typed: Reading | undefined;
  const readTyped = (): Reading => (typed ??= withoutScripts(readWhole()));
  const known = new Map<string, Subject[]>();
  return (rule) => {
    // A nudge is advice on how to write a command, and the agent has not written those in a script.
    const isNudge = rule.source.action === 'nudge';
    const read = isNudge ? readTyped : readWhole;
    if (rule.inspect) return findingSubjects(rule.inspect(read(), world), read(), rule.source.norm);
    const view = isNudge ? `typed ${rule.view}` : rule.view;
    let subjects = known.get(view);
    if (!subjects) {
      subjects = textSubjects(rule.source, call, world, read);
      known.set(view, subjects);
    }
    return rule.any.length === 0 && subjects.length === 0 ? [WHOLE_CALL] : subjects;
  };
}

// This runs for every rule on every call, where plain loops are measurably faster.
function isWorthSearching({ any }: CompiledRule, subjects: Subject[]): boolean {
  for (const { lowerCase } of subjects) {
    if (any.length === 0) return true;
    for (const pattern of any) if (mayMatch(pattern, lowerCase)) return true;
  }
  return false;
}

/** Keeps the subjects that `any` matches, or drops those that `unless` does. A regex that is given up matches none. */
function narrow(
  suspicions: Suspicion[],
  field: Search['field'],
  world: World,
  deadline: number,
  errors: GuardError[],
): Suspicion[] {
  const searches: Search[] = [];
  const results = suspicions.map(({ rule, subjects }) => {
    const found = new Set<Subject>();
    for (const pattern of rule[field]) {
      const likely = subjects.filter(({ lowerCase }) => mayMatch(pattern, lowerCase));
      const giveUp = (reason: string): void => {
        errors.push({ ruleId: rule.source.id, message: `The regex ${pattern.source} ${reason}, so it was skipped` });
      };
      if (likely.length > 0) searches.push({ pattern, field, subjects: likely, world, found, giveUp });
    }
    return { rule, subjects, found };
  });
  runSearches(searches, deadline);
  return results
    .map(({ rule, subjects, found }) => ({
      rule,
      subjects: subjects.filter((subject) => rule[field].length === 0 || found.has(subject) === (field === 'any')),
    }))
    .filter(({ subjects }) => subjects.length > 0);
}

function hitOf({ rule: { source }, subjects }: Suspicion, world: World): Hit {
  // A refusal must be exact. Where a script may never reach the command, a person is asked instead.
  const isInDoubt =
    (source.action === 'block' || source.action === 'deny') && subjects.every((subject) => scriptedIn(subject)?.unsure);
  return {
    ruleId: source.id,
    action: isInDoubt ? 'ask' : source.action,
    severity: source.severity ?? 0,
    message: source.message || source.meta?.why || 'This call matches the rule.',
    decidedBy: isInDoubt ? 'person' : (source.decidedBy ?? 'person'),
    findings: subjects.flatMap((subject) => findingOf(subject, world) ?? []),
  };
}

function scriptedIn({ scripted, origin }: Subject): Command | undefined {
  return origin?.command.place ? origin.command : scripted;
}

function findingOf(subject: Subject, world: World): Finding | undefined {
  const command = scriptedIn(subject);
  return command ? inScript(subject.finding, command, world) : subject.finding;
}
