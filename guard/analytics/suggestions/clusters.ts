import type { PastCall } from '@/common/analytics';
import { type Failure, readFailure } from './errors';
import { type Shape, type Step, stepsOf } from './shapes';

const EXAMPLES = 5;
const MAX_EXAMPLE_LENGTH = 500;
const MAX_FIX_LENGTH = 120;
const MAX_FIXES = 50;

/** Failures of one program, or one MCP server, with one error. */
export interface Cluster {
  /** A program's name, or `mcp__server__*`. */
  owner: string;
  failure: Failure;
  /** By label. A server has one, with no shape. */
  parts: Map<string, Part>;
}

/** Those of a cluster's failures that fit one shape. */
export interface Part {
  shape?: Shape;
  failures: number;
  sessions: Set<string>;
  examples: Set<string>;
  /** What succeeded next, by the words that it added. */
  fixes: Map<string, { count: number; command: string }>;
}

/** Gathers attempts and failures from calls, given oldest first. */
export class Clusters {
  readonly clusters = new Map<string, Cluster>();
  /** By label. */
  readonly attempts = new Map<string, number>();
  /** A few commands that worked, by program. */
  readonly successes = new Map<string, Set<string>>();
  /** By session, while the latest command is one that failed. */
  readonly #lastFailed = new Map<string, { command: string; program: string; parts: Part[] }>();

  add(call: PastCall): void {
    if (call.outcome !== 'ok' && call.outcome !== 'failed') return;
    const server = /^mcp__[\w.-]+?__/.exec(call.tool)?.[0];
    if (server) this.#addServerCall(`${server}*`, call);
    else if (call.tool === 'Bash' && typeof call.input.command === 'string') this.#addCommand(call.input.command, call);
  }

  #addServerCall(server: string, call: PastCall): void {
    this.#attempt(server);
    if (call.outcome === 'ok') return;
    const failure = { ...readFailure(call.error), key: '' };
    this.#fail(server, failure, [undefined], call.session, `${call.tool} ${call.summary}`);
  }

  #addCommand(command: string, call: PastCall): void {
    const steps = stepsOf(call);
    const previous = this.#lastFailed.get(call.session);
    this.#lastFailed.delete(call.session);
    if (call.outcome === 'ok') {
      for (const label of new Set(steps.flatMap(({ shapes }) => shapes.map((shape) => shape.label)))) {
        this.#attempt(label);
      }
      for (const { program } of steps) {
        this.successes.set(program, withExample(this.successes.get(program) ?? new Set(), command));
      }
      if (previous) noteFix(previous, command, steps);
      return;
    }
    const failure = readFailure(call.error);
    const step = culprit(steps, failure);
    if (!step) return;
    for (const { label } of step.shapes) this.#attempt(label);
    if (!isMistake(step, failure)) return;
    const parts = this.#fail(step.program, failure, step.shapes, call.session, command);
    this.#lastFailed.set(call.session, { command, program: step.program, parts });
  }

  #attempt(label: string): void {
    this.attempts.set(label, (this.attempts.get(label) ?? 0) + 1);
  }

  #fail(owner: string, failure: Failure, shapes: (Shape | undefined)[], session: string, example: string): Part[] {
    const key = `${owner} ${failure.key}`;
    const cluster: Cluster = this.clusters.get(key) ?? { owner, failure, parts: new Map() };
    this.clusters.set(key, cluster);
    return shapes.map((shape) => {
      const label = shape?.label ?? owner;
      const part: Part = cluster.parts.get(label) ?? {
        shape,
        failures: 0,
        sessions: new Set(),
        examples: new Set(),
        fixes: new Map(),
      };
      cluster.parts.set(label, part);
      part.failures += 1;
      part.sessions.add(session);
      withExample(part.examples, example);
      return part;
    });
  }
}

/** Which command of several failed, where the error or the call's form tells. */
function culprit(steps: Step[], { line }: Failure): Step | undefined {
  // The shell signs its own errors, as in `bash: line 1: cd: no such file`.
  const words = line.replace(/^\S*sh: /, '').split(/[\s:'"`/]+/);
  const named = steps.filter(({ program }) => words.includes(program));
  if (named.length === 0 && words.includes('cd')) return undefined;
  const suspects = named.length > 0 ? named : steps.filter((step, index) => index === 0 || !step.piped);
  const bySubcommand = suspects.filter(({ text }) => words.includes(text.split(' ', 2)[1] ?? ' '));
  return [suspects, bySubcommand].find((some) => new Set(some.map(({ text }) => text)).size === 1)?.[0];
}

function isMistake({ checksWork, isPredicate, program }: Step, { cause, silent, line }: Failure): boolean {
  if (cause === 'wrong_command' || (cause === 'not_found' && (silent || line.includes(program)))) return true;
  return cause !== 'work' && !checksWork && !(isPredicate && (silent || !line.startsWith(program)));
}

/** The next command counts as a fix if it is a changed form of the one that failed. */
function noteFix(failed: { command: string; program: string; parts: Part[] }, command: string, steps: Step[]): void {
  const [before, after] = [new Set(failed.command.split(/\s+/)), command.trim().split(/\s+/)];
  const added = after.filter((word) => !before.has(word));
  const removed = [...before].filter((word) => !after.includes(word));
  const isRelated = steps.some(({ program }) => program === failed.program) || added.length * 2 <= after.length;
  if (!isRelated || added.length + removed.length === 0 || command.length > MAX_FIX_LENGTH) return;
  const key = added.length > 0 ? added.join(' ') : `without ${removed.join(' ')}`;
  for (const { fixes } of failed.parts) {
    const known = fixes.get(key);
    if (known || fixes.size < MAX_FIXES) fixes.set(key, { count: (known?.count ?? 0) + 1, command: command.trim() });
  }
}

function withExample(examples: Set<string>, command: string): Set<string> {
  const isWanted = examples.size < EXAMPLES && command.length <= MAX_EXAMPLE_LENGTH;
  return isWanted ? examples.add(command) : examples;
}
