import type { QueryKey } from '@/common/query-keys';
import type { Prisma, Session } from '@/prisma/client/client';
import type { Tx } from '../database/client';
import { toJson } from '../database/json';
import { type EventData, type EventType, parseEvent } from '../sessions/event-types';

type NewEvent = { [Type in EventType]: { type: Type; at: Date; callId?: string; data: EventData[Type] } }[EventType];

/** The changes that some reports make to one session, gathered so that they take few queries. */
export class Batch {
  readonly #events: NewEvent[] = [];
  readonly #checkpointCalls = new Map<string, string>();
  readonly #update: Partial<Session> = {};
  /** What pages must fetch again besides the session itself. Everyone hears of these. */
  readonly updates: QueryKey[] = [];

  constructor(
    readonly tx: Tx,
    readonly session: Session,
  ) {}

  addEvent<Type extends EventType>(type: Type, at: Date, data: EventData[Type], callId?: string): void {
    this.#events.push({ type, at, callId, data } as NewEvent);
  }

  set(fields: Partial<Session>): void {
    Object.assign(this.session, fields);
    Object.assign(this.#update, fields);
  }

  /** Amends the latest call with this id, stored or not. */
  async amendCall(
    callId: string,
    amend: (call: EventData['tool_call'], at: Date) => Partial<EventData['tool_call']>,
  ): Promise<void> {
    const fresh = this.#events.findLast((event) => event.type === 'tool_call' && event.callId === callId);
    if (fresh?.type === 'tool_call') {
      Object.assign(fresh.data, amend(fresh.data, fresh.at));
      return;
    }
    const row = await this.tx.event.findFirst({
      where: { sessionId: this.session.id, type: 'tool_call', callId },
      orderBy: { id: 'desc' },
    });
    const call = row && parseEvent(row);
    if (!row || call?.type !== 'tool_call') return;
    const data = toJson({ ...call, ...amend(call, row.at) });
    await this.tx.event.update({ where: { id: row.id }, data: { data }, select: { id: true } });
  }

  async amendPrompt(fields: Partial<EventData['prompt']>): Promise<void> {
    const fresh = this.#events.findLast((event) => event.type === 'prompt');
    if (fresh) return void Object.assign(fresh.data, fields);
    const where = { sessionId: this.session.id, type: 'prompt' };
    const row = await this.tx.event.findFirst({ where, orderBy: { id: 'desc' } });
    if (!row) return;
    const data = toJson({ ...parseEvent(row), ...fields });
    await this.tx.event.update({ where: { id: row.id }, data: { data }, select: { id: true } });
  }

  /** Calls that change nothing share a checkpoint, which then belongs to the last of them. */
  linkCheckpoint(checkpoint: string, callId: string): void {
    this.#checkpointCalls.set(checkpoint, callId);
  }

  async write(): Promise<void> {
    const sessionId = this.session.id;
    if (this.#events.length > 0) {
      await this.tx.event.createMany({
        data: this.#events.map((event) => ({ ...event, sessionId, data: toJson(event.data) })),
      });
    }
    for (const [id, callId] of this.#checkpointCalls)
      await this.tx.checkpoint.updateMany({ where: { sessionId, id }, data: { callId } });
    await this.tx.session.updateMany({
      where: { id: sessionId },
      data: this.#update as Prisma.SessionUpdateManyMutationInput,
    });
  }
}
