import { type Push, pushesIn } from '@/guard/checks/support/pushes';
import { type ApiWrite, BRANCH_PREFIX, type PushedRef, TAG_PREFIX } from '@/guard/git-host/calls';
import { readCall } from '@/guard/reader';
import type { Hit, ToolCall } from '@/guard/types';
import type { World } from '@/guard/world';

/** A CLI that reports no result for a call leaves it here until the next prompt. */
const MAX_CALLS = 50;

const SHOWS: Record<PushedRef['change'], Push['how'][]> = {
  create: ['update', 'lease', 'force'],
  update: ['update', 'lease', 'force'],
  rewrite: ['lease', 'force'],
  delete: ['delete'],
};
/** How a `gh` command shows that it has this effect. */
const GH_SHOWS: Record<ApiWrite['effect'], RegExp> = {
  routine: /./,
  merge: /\bmerge/i,
  delete: /delete| -\w*d\b/i,
  release: /release/,
  settings: /^gh (repo|api|secret|ruleset) /,
  unknown: /^gh (?!pr merge )/,
};
/** The rule that asks about the command, where another asks about the request that it sends. */
const ASKED_AS: Partial<Record<ApiWrite['effect'], string>> = { release: 'publish-package', settings: 'make-public' };

interface Approved {
  callId: string;
  /** The rules that would have held or stopped it. */
  ruleIds: string[];
  pushes: Push[];
  /** The `git push` and `gh` commands. */
  commands: string[];
  /** An approval is for one push of each ref. */
  used: Set<string>;
}

/** The running calls that a person has let through. What such a command plainly does is not asked about again. */
export class ApprovedCalls {
  #calls: Approved[] = [];

  constructor(private readonly world: World) {}

  /** For every call that runs, with the rules that fired on it. */
  started(callId: string, call: ToolCall, hits: Hit[]): void {
    const ruleIds = hits.filter(({ action }) => action === 'ask' || action === 'deny').map(({ ruleId }) => ruleId);
    if (ruleIds.length === 0) return;
    const reading = readCall(call, this.world);
    const commands = reading.commands
      .filter(({ name, argv }) => name === 'gh' || (name === 'git' && argv.includes('push')))
      .map(({ name, argv }) => [name, ...argv.slice(1)].join(' '));
    const approved = { callId, ruleIds, commands, pushes: pushesIn(reading, this.world), used: new Set<string>() };
    if (commands.length > 0) this.#calls = [...this.#calls, approved].slice(-MAX_CALLS);
  }

  ended(callId: string): void {
    this.#calls = this.#calls.filter((call) => call.callId !== callId);
  }

  clear(): void {
    this.#calls = [];
  }

  /** The rules that were waived for a command that names this push, if there is one. */
  forPush({ ref, change }: Pick<PushedRef, 'ref' | 'change'>): string[] | undefined {
    const isTag = ref.startsWith(TAG_PREFIX);
    const name = ref.slice((isTag ? TAG_PREFIX : BRANCH_PREFIX).length);
    // The card for a push to a branch that the guard cannot name says so only if it is forced, or deletes.
    const mayBeAny = ({ branch, how }: Push): boolean => branch === '*' || (branch === undefined && how !== 'update');
    const isNamed = (push: Push): boolean =>
      SHOWS[change].includes(push.how) && (push.branch === name || (!isTag && mayBeAny(push)));
    const isNewTagIn = (command: string): boolean =>
      isTag &&
      change === 'create' &&
      command.split(' ').some((word) => [name, ref, '--tags', '--follow-tags'].includes(word));
    const approved = this.#calls.find(
      ({ pushes, commands, used }) => !used.has(ref) && (pushes.some(isNamed) || commands.some(isNewTagIn)),
    );
    approved?.used.add(ref);
    return approved?.ruleIds;
  }

  forWrite({ effect }: ApiWrite): string[] | undefined {
    const shows = (command: string): boolean => command.startsWith('gh ') && GH_SHOWS[effect].test(command);
    const ruleIds = this.#calls.find(({ commands }) => commands.some(shows))?.ruleIds;
    return ruleIds?.some((id) => id === ASKED_AS[effect]) ? [...ruleIds, 'git-host-write'] : ruleIds;
  }
}
