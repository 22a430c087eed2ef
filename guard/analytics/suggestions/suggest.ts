import { MIN_ATTEMPTS, type Suggestion } from '@/common/analytics';
import { counted, dateOf, percent, slugOf } from '@/common/text';
import { hashOf } from '../../audit/chain';
import { compilePolicy, judge, type Policy } from '../../engine';
import { EXAMPLE_WORLD, exampleCall } from '../../rules/examples';
import type { Rule } from '../../rules/schemas';
import type { ToolCall } from '../../types';
import type { Cluster, Clusters, Part } from './clusters';
import { patternOf } from './shapes';

const MIN_FAILURES = 3;
/** The lowest failure rate of each grade. */
const GRADES: [number, Suggestion['grade']][] = [
  [0.9, 'nearly always'],
  [0.6, 'usually'],
  [0.4, 'often'],
];
/** A narrower or wider shape must fail this much more often to be worth the difference. */
const RATE_STEP = 0.15;
const EXAMPLES = 3;
const ABOUT_A_PATH = /no such file|permission denied|(?:is|not) a directory/i;

interface Candidate extends Part {
  cluster: Cluster;
  label: string;
  attempts: number;
  rate: number;
  grade: Suggestion['grade'];
}

/** Monitor rules for the failures that recur, surest first. What `inForce` already fires on is left out. */
export function suggest(seen: Clusters, inForce: Policy, now: Date): Suggestion[] {
  const chosen = [...seen.clusters.values()]
    .flatMap((cluster) => choose(candidatesOf(cluster, seen)))
    .sort((a, b) => b.rate - a.rate || b.failures - a.failures);
  return chosen
    .filter(({ label }, index) => chosen.findIndex((other) => other.label === label) === index)
    .flatMap((candidate) => propose(candidate, seen, inForce, now) ?? []);
}

function candidatesOf(cluster: Cluster, seen: Clusters): Candidate[] {
  const { cause, line } = cluster.failure;
  // Where the program itself is missing, every use of it is the mistake.
  const isMissing =
    cause === 'not_found' && line.includes(cluster.owner) && !/^python3|^(?:ba)?sh$/.test(cluster.owner);
  return [...cluster.parts].flatMap(([label, part]) => {
    const attempts = seen.attempts.get(label) ?? 0;
    const rate = part.failures / attempts;
    const grade = GRADES.find(([lowest]) => rate >= lowest)?.[1];
    const fits = isMissing
      ? label === cluster.owner
      : !part.shape?.broad && !(part.shape?.everyday && ABOUT_A_PATH.test(line));
    return grade && fits && attempts >= MIN_ATTEMPTS && part.failures >= MIN_FAILURES
      ? [{ ...part, cluster, label, attempts, rate, grade }]
      : [];
  });
}

/** The shape that explains most failures, then the best of those that are about other commands, and so on. */
function choose(candidates: Candidate[]): Candidate[] {
  if (candidates.length === 0) return [];
  const highest = candidates.reduce((rate, candidate) => Math.max(rate, candidate.rate), 0);
  const best = candidates
    .filter(({ rate }) => rate >= highest - RATE_STEP)
    .reduce((a, b) => ((b.failures - a.failures || b.rate - a.rate || aptness(b) - aptness(a)) > 0 ? b : a));
  const words = (candidate: Candidate): string => `${candidate.shape?.words.join(' ')} `;
  const isApart = (other: Candidate): boolean =>
    !words(other).startsWith(words(best)) && !words(best).startsWith(words(other));
  return [best, ...choose(candidates.filter(isApart))];
}

/** Among shapes with the same evidence: a flag that the error names, or else as many plain words as were seen. */
function aptness({ shape, cluster }: Candidate): number {
  if (!shape?.flag) return shape?.words.length ?? 0;
  const name = shape.flag.replace(/^-+/, '');
  const isNamed = cluster.failure.line.split(/[^\w-]+/).some((word) => word.replace(/^-+/, '') === name);
  return isNamed ? 10 - Math.abs(shape.words.length - 2) : 0;
}

function propose(candidate: Candidate, seen: Clusters, inForce: Policy, now: Date): Suggestion | undefined {
  const { cluster, shape, label, attempts, failures, grade } = candidate;
  const subject = shape ? label : label.slice('mcp__'.length, -'__*'.length);
  const named = shape ? `\`${subject}\`` : `The MCP server ${subject}`;
  const error = cluster.failure.line.slice(0, 100);
  const fix = [...candidate.fixes.values()].find(({ count }) => count * 2 > failures)?.command;
  const sessions = candidate.sessions.size;
  const advice = shape ? 'Find the cause before you run it again.' : 'Check the arguments, or use another tool.';
  const rule: Rule = {
    id: idFor(shape ? label : `mcp ${subject}`),
    action: 'monitor',
    ...(shape ? { tool: 'Bash', match: 'commands', any: [patternOf(shape)] } : { tool: label }),
    message: `${fix ? `Try \`${fix}\` instead. ` : ''}${named} ${grade} fails here (${error}).${fix ? '' : ` ${advice}`}`,
    meta: {
      why: `${named} failed in ${failures} of ${attempts} attempts (${percent(failures, attempts)}), in ${counted(sessions, 'session')}: ${error}`,
      added: dateOf(now),
    },
  };
  const alone = compilePolicy({ rules: [rule] });
  const callOf = (example: string): ToolCall =>
    shape ? exampleCall(rule, example) : { ...exampleCall(rule, example), tool: example.split(' ')[0] ?? '' };
  const fires = (policy: Policy, example: string): boolean =>
    judge(callOf(example), policy, EXAMPLE_WORLD).hits.length > 0;
  const failing = [...candidate.examples].filter((example) => fires(alone, example));
  if (failing.every((example) => fires(inForce, example))) return undefined;
  const working = new Set([...(fix ? [fix] : []), ...(seen.successes.get(cluster.owner) ?? [])]);
  const passing = [...working].filter((example) => !fires(alone, example));
  rule.examples = { should_fire: failing.slice(0, EXAMPLES), should_not_fire: passing.slice(0, EXAMPLES) };
  return { rule, subject, error, attempts, failures, sessions, grade, fix };
}

/** Readable, and still different for `ls -l` and `ls -L`. */
function idFor(label: string): string {
  const slug = slugOf(label);
  return slug === label.replaceAll(' ', '-') ? `${slug}-fails` : `${slug}-fails-${hashOf(label).slice(0, 4)}`;
}
