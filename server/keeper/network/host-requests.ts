import { hostAndPort } from '@/common/policy/hosts';
import type { Endpoint } from '@/guard/network';
import type { Hit } from '@/guard/types';
import { type Hold, type Resolution, refusal } from '../holds';

/** Half of all holds, so that a script which tries many hosts leaves room for the agent's calls. */
const MAX_OPEN = 10;
/** In one run. Only a scan has more. */
const MAX_ASKED = 500;

export interface HostRequest extends Pick<Hold, 'resolution' | 'block'> {
  openedAt: number;
  /** Once it is closed. */
  outcome?: Resolution;
  /** A connection was refused while it was open. */
  refusedMeanwhile?: boolean;
}

/** A person approves a host. An owner approves one port of it, as the next may be a database. */
function scopeOf(to: Endpoint, { decidedBy, ruleId }: Hit): string {
  return decidedBy === 'person' ? to.host : `${ruleId} ${hostAndPort(to)}`;
}

/** Remembers what was asked about each host, so that it gets one card in a run. */
export class HostRequests {
  readonly #approved = new Set<string>();
  readonly #requests = new Map<string, HostRequest>();
  #open = 0;

  /** `isUnattended` tells whether a new request would be refused at once. */
  constructor(private readonly isUnattended: () => boolean) {}

  unanswered(to: Endpoint, asks: Hit[]): Hit[] {
    return asks.filter((hit) => !this.#approved.has(scopeOf(to, hit)));
  }

  find(to: Endpoint, asks: Hit[]): HostRequest | undefined {
    const requests = asks.flatMap((hit) => this.#requests.get(scopeOf(to, hit)) ?? []);
    // One that nobody answered is made again once somebody is back.
    return requests.find(({ outcome }) => !outcome || (!outcome.runs && (outcome.rejected || this.isUnattended())));
  }

  add(to: Endpoint, asks: Hit[], open: () => Hold): HostRequest {
    const openedAt = performance.now();
    if (this.#open >= MAX_OPEN || this.#requests.size >= MAX_ASKED) {
      const outcome = refusal(`too many hosts need approval already, so nobody was asked about ${to.host}.`);
      return { openedAt, outcome, resolution: Promise.resolve(outcome), block: () => {} };
    }
    const scopes = asks.map((hit) => scopeOf(to, hit));
    const { resolution, block } = open();
    const settle = (outcome: Resolution): Resolution => {
      this.#open--;
      request.outcome = outcome;
      if (outcome.runs) for (const scope of scopes) this.#approved.add(scope);
      return outcome;
    };
    const request: HostRequest = { openedAt, block, resolution: resolution.then(settle) };
    this.#open++;
    for (const scope of scopes) this.#requests.set(scope, request);
    return request;
  }

  forgetApprovals(): void {
    this.#approved.clear();
  }
}
