import type { Connection, Endpoint } from '@/guard/network';

/** A CLI that reports no result for a call leaves it here until the turn ends. */
const MAX_CALLS = 200;

export interface AnnouncedCall {
  callId: string;
  hosts: Connection[];
  /** A person approved this very call, and so saw its hosts. */
  isApproved: boolean;
  isDelegated: boolean;
}

const withoutWww = (host: string): string => host.replace(/^www\./, '');

/** The hosts that the running calls name. */
export class AnnouncedHosts {
  #calls: AnnouncedCall[] = [];

  add(call: AnnouncedCall): void {
    if (call.hosts.length > 0) this.#calls = [...this.#calls, call].slice(-MAX_CALLS);
  }

  end(callId: string): void {
    const index = this.#calls.findIndex((call) => call.callId === callId);
    if (index >= 0) this.#calls.splice(index, 1);
  }

  /** The calls of sub-agents may outlast their parent's turn. */
  endAll({ subagents }: { subagents: boolean }): void {
    this.#calls = this.#calls.filter(({ isDelegated }) => isDelegated && !subagents);
  }

  /** A fetch tool follows a redirect to or from `www` by itself. */
  isFetched({ host, port }: Endpoint): boolean {
    return this.#calls.some(({ hosts }) =>
      hosts.some((each) => each.kind === 'fetch' && each.port === port && withoutWww(each.host) === withoutWww(host)),
    );
  }

  isApproved({ host }: Endpoint): boolean {
    return this.#calls.some(({ hosts, isApproved }) => isApproved && hosts.some((each) => each.host === host));
  }
}
