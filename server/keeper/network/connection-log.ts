import { randomUUID } from 'node:crypto';
import { hostAndPort } from '@/common/policy/hosts';
import { type Connection, connectCall, type Endpoint } from '@/guard/network';
import type { ToolCall } from '@/guard/types';
import type { During } from '../../protocol/network';
import type { Decision } from '../decide';
import type { Notices } from '../notices';
import type { Recorder } from '../recorder';
import type { Reporter } from '../reporter';
import { fingerprintOf } from '../waivers';
import { MAX_DESTINATIONS } from './traffic';

const MAX_NEWS = 5;

export interface Cause {
  callId: string;
  call: ToolCall;
}

/** What an owner's "allow" stands for: the host and port, whatever their address is next time. */
export function destinationCall({ host, port }: Endpoint): ToolCall {
  return connectCall({ host, port, kind: 'process' }, '');
}

/** Tells the console and the agent about connections, at a cost that does not grow with their number. */
export class ConnectionLog {
  readonly #reported = new Set<string>();
  /** The latest about each host. */
  readonly #news = new Map<string, string>();

  constructor(
    private readonly recorder: Recorder,
    private readonly reporter: Reporter,
    notices: Notices,
    private readonly workspace: string,
  ) {
    notices.addSource(() => {
      const news = [...this.#news.values()];
      this.#news.clear();
      return news;
    });
  }

  /** Reports the first of each host, port and decision. */
  judged(connection: Connection, decision: Decision, cause?: Cause): void {
    const key = `${hostAndPort(connection)} ${decision.verdict.decision} ${decision.waived}`;
    if (this.#reported.has(key) || this.#reported.size >= MAX_DESTINATIONS) return;
    this.#reported.add(key);
    this.report(connection, decision, cause);
  }

  /** Returns what a request about it needs. */
  report(
    connection: Connection,
    { verdict: { decision, hits }, waived }: Decision,
    cause?: Cause,
  ): Cause & { during?: During } {
    const { recorder } = this;
    const [callId, call] = [randomUUID(), connectCall(connection, this.workspace)];
    const during = cause && { callId: cause.callId, tool: cause.call.tool, summary: recorder.call(cause.call).summary };
    const fingerprint = decision === 'deny' ? fingerprintOf(destinationCall(connection)) : undefined;
    this.reporter.report(() => ({
      ...{ type: 'connection', callId, decision, waived, during, fingerprint },
      call: recorder.call(call),
      hits: recorder.hits(hits),
    }));
    return { callId, call, during };
  }

  /** Notices add the guard's name themselves. */
  tellAgent({ host }: Endpoint, text: string): void {
    this.#news.delete(host);
    this.#news.set(host, text.replace(/^agent-guard: /, ''));
    const [oldest = ''] = this.#news.keys();
    if (this.#news.size > MAX_NEWS) this.#news.delete(oldest);
  }
}
