import type { Socket } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { hostAndPort } from '@/common/policy/hosts';
import { type Policy, verdictOf } from '@/guard/engine';
import {
  type Connection,
  type Endpoint,
  hostsNamedIn,
  isForbidden,
  isTelemetry,
  judgeConnection,
} from '@/guard/network';
import { isDefaultHost } from '@/guard/network/defaults';
import { networkRuleId } from '@/guard/network/rules';
import type { Hit, ToolCall } from '@/guard/types';
import type { World } from '@/guard/world';
import type { Dialer } from '../../gateway/dialer';
import type { Warden } from '../../gateway/gateway';
import type { Surroundings } from '../../gateway/surroundings';
import { asksOf, type Decision, decide } from '../decide';
import type { Requests } from '../requests';
import type { RunningCalls } from '../rewind/running-calls';
import type { Waivers } from '../waivers';
import { AnnouncedHosts } from './announced';
import { type Cause, type ConnectionLog, destinationCall } from './connection-log';
import { type HostRequest, HostRequests } from './host-requests';
import type { Traffic } from './traffic';

/** How long after a request is made its connections wait. Node's `fetch` gives up after ten seconds. */
const BRIEF_WAIT_MS = 8000;

export interface NetworkGateParts {
  policy: Policy;
  world: World;
  dryRun: boolean;
  dialer: Dialer;
  surroundings: Surroundings;
  log: ConnectionLog;
  traffic: Traffic;
  requests: Requests;
  running: RunningCalls;
  waivers: Waivers;
}

interface Judged {
  connection: Connection;
  decision: Decision;
  /** The rules that still ask, after what has been approved. */
  asks: Hit[];
}

/** Takes a connection through its steps, as `Gate` does a call: the rules' verdict, the decision, and perhaps a person. */
export class NetworkGate implements Warden {
  readonly announced = new AnnouncedHosts();
  readonly hostRequests: HostRequests;
  readonly #named = new WeakMap<ToolCall, Connection[]>();
  #isSettingUp = false;

  constructor(private readonly parts: NetworkGateParts) {
    this.hostRequests = new HostRequests(() => parts.requests.isUnattended);
  }

  setSettingUp(isSettingUp: boolean): void {
    this.#isSettingUp = isSettingUp;
  }

  /** Whether a call names a host that needs an answer first. */
  asksAbout(cause: Cause): boolean {
    return this.#hostsOf(cause).some((host) => this.#judge(host, host.kind).asks.length > 0);
  }

  /** Programs time out long before people answer, so the call waits in place of its connections. Returns why not to run it. */
  async askBefore(cause: Cause, cancelled: AbortSignal): Promise<string | undefined> {
    const refusalOf = async (judged: Judged): Promise<string | undefined> => {
      if (judged.asks.length === 0) return undefined;
      const request = this.#requestFor(judged, cause);
      if (!request.outcome) request.block(cancelled);
      const outcome = await request.resolution;
      return outcome.runs ? undefined : outcome.reason;
    };
    for (const host of this.#hostsOf(cause)) {
      const byName = this.#judge(host, host.kind);
      if (byName.asks.length === 0) continue;
      // Once the name may be looked up, it may turn out to need an owner too.
      const reason =
        (await refusalOf(byName)) ??
        (await refusalOf(this.#judge(host, host.kind, await this.parts.dialer.firstAddress(host))));
      if (reason) return reason;
    }
    return undefined;
  }

  callRuns(cause: Cause, { isApproved }: { isApproved: boolean }): void {
    const { callId, call } = cause;
    this.announced.add({ callId, hosts: this.#hostsOf(cause), isApproved, isDelegated: Boolean(call.subagent) });
  }

  async admits(to: Endpoint, address?: string): Promise<boolean> {
    const { log, traffic } = this.parts;
    const kind = this.#isSettingUp ? 'set_up' : this.announced.isFetched(to) ? 'fetch' : 'process';
    const judged = this.#judge(to, kind, address);
    const { connection, decision, asks } = judged;
    const { verdict } = decision;
    const isQuiet = isTelemetry(verdict);
    traffic.judged(connection);
    if (verdict.hits.length > 0 && decision.step !== 'ask' && !isQuiet) log.judged(connection, decision, this.#cause);
    if (decision.step === 'refuse' && !isQuiet) log.tellAgent(to, describeRefusal(to, decision.enforced.hits[0]));
    const isAdmitted = asks.length > 0 ? await this.#waitBriefly(judged) : decision.step !== 'refuse';
    if (!isAdmitted) traffic.refused(to);
    return isAdmitted;
  }

  misdirected(to: Endpoint, claimed: string): void {
    const { log, surroundings, traffic } = this.parts;
    const detail = `The client asked ${to.host} for another host, ${JSON.stringify(claimed.slice(0, 100))}.`;
    const hit: Hit = {
      ...{ ruleId: networkRuleId('forbidden'), action: 'block', severity: 0, decidedBy: 'owners' },
      message: 'The TLS server name and the Host header must be the name that was dialled.',
      findings: [{ subject: hostAndPort(to), detail }],
    };
    const verdict = verdictOf([hit], []);
    log.judged(surroundings.describe(to, 'process'), { step: 'refuse', verdict, enforced: verdict }, this.#cause);
    log.tellAgent(to, describeRefusal(to, hit));
    traffic.refused(to);
  }

  /** The program saw only a reset. The agent CLI's own connections, to the default hosts, are no news to the agent. */
  unreachable(to: Endpoint, reason: string): void {
    if (this.#cause && !isDefaultHost(to))
      this.parts.log.tellAgent(to, `${hostAndPort(to)} is allowed, but could not be reached: ${reason}.`);
  }

  connected(to: Endpoint, server: Socket): void {
    this.parts.traffic.connected(to, server);
  }

  /** The gateway cannot tell which process connects, so this is the latest call. */
  get #cause(): Cause | undefined {
    return this.parts.running.all.at(-1);
  }

  #hostsOf({ call }: Cause): Connection[] {
    const { surroundings, world } = this.parts;
    const hosts = this.#named.get(call) ?? hostsNamedIn(call, world, (to) => surroundings.isGitSsh(to));
    this.#named.set(call, hosts);
    return hosts;
  }

  #judge({ host, port }: Endpoint, kind: Connection['kind'], address?: string): Judged {
    const { policy, world, dryRun, surroundings, waivers } = this.parts;
    const connection = surroundings.describe({ host, port }, kind, address);
    const verdict = judgeConnection(connection, policy, world);
    const { allowedByOwner } = waivers.of(destinationCall(connection));
    const state = { dryRun: dryRun && !isForbidden(verdict), allowedByOwner, approvedEarlier: false, payloadBytes: 0 };
    const decision = decide(verdict, state);
    const asks = this.hostRequests
      .unanswered(connection, decision.step === 'ask' ? asksOf(decision.enforced) : [])
      .filter(({ decidedBy }) => decidedBy !== 'person' || !this.announced.isApproved(connection));
    return { connection, decision, asks };
  }

  async #waitBriefly(judged: Judged): Promise<boolean> {
    const { connection } = judged;
    const request = this.#requestFor(judged, this.#cause);
    const waitMs = request.openedAt + BRIEF_WAIT_MS - performance.now();
    if (!request.outcome && waitMs > 0) await Promise.race([request.resolution, setTimeout(waitMs)]);
    const { outcome } = request;
    // The request may have been about another port, and have left a rule unanswered.
    if (outcome?.runs) return this.admits({ host: connection.host, port: connection.port }, connection.address);
    request.refusedMeanwhile = true;
    const waiting = `a connection to ${hostAndPort(connection)} was refused, because it needs approval. The request is open, and you will be told the answer. Do not look for another way to reach it. Go on with what you can.`;
    this.parts.log.tellAgent(connection, outcome?.reason ?? waiting);
    return false;
  }

  #requestFor({ connection, decision, asks }: Judged, cause?: Cause): HostRequest {
    const { log, requests } = this.parts;
    const known = this.hostRequests.find(connection, asks);
    if (known) return known;
    const where = hostAndPort(connection);
    const request = this.hostRequests.add(connection, asks, () =>
      requests.askAboutHost(where, { ...log.report(connection, decision, cause), asks }),
    );
    void request.resolution.then((outcome) => {
      if (!request.refusedMeanwhile) return;
      const approved = `connections to ${where} have been approved. Run again what failed for lack of them.`;
      log.tellAgent(connection, outcome.runs ? approved : outcome.reason);
    });
    return request;
  }
}

function describeRefusal(to: Endpoint, hit?: Hit): string {
  const reasons = [...(hit?.findings ?? []).map(({ detail }) => detail), hit?.message];
  return `a connection to ${hostAndPort(to)} was refused (${hit?.ruleId}). ${reasons.join(' ')}`;
}
