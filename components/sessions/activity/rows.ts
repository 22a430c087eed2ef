import type { EventOf, EventType, SessionEvent } from '@/server/console/sessions/schemas';

/** What the rules and people said of a call, strictest first. The first that a call has gives its row its look. */
const VERDICTS = [
  'guardrail_blocked',
  'guardrail_dry_run',
  'approval_closed',
  'approval_requested',
  'guardrail_nudged',
  'guardrail_monitored',
] as const satisfies EventType[];

export type VerdictEvent = EventOf<(typeof VERDICTS)[number]>;
export type Row = SessionEvent & { verdicts?: VerdictEvent[] };

/** Gives each call one row, which takes in the events about it. Both lists are newest first. */
export function toRows(events: SessionEvent[]): Row[] {
  const rows: Row[] = [];
  const calls = new Map<string | null, Extract<Row, { type: 'tool_call' }>>();
  for (const event of events.toReversed()) {
    const call = calls.get(event.callId);
    const last = rows.at(-1);
    if (event.type === 'tool_call') {
      const row = { ...event };
      calls.set(event.callId, row);
      rows.push(row);
    } else if (isVerdict(event) && call?.tool === event.tool) {
      call.verdicts = [...(call.verdicts ?? []), event].sort(
        (a, b) => VERDICTS.indexOf(a.type) - VERDICTS.indexOf(b.type),
      );
    } else if (
      event.type === 'checkpoint_restored' &&
      last?.type === 'checkpoint_saved' &&
      last.checkpoint === event.previous
    ) {
      rows.splice(-1, 1, event);
    } else if (event.type !== 'checkpoint_saved' || call?.checkpoint !== event.checkpoint) {
      rows.push(event);
    }
  }
  return rows.reverse();
}

function isVerdict(event: SessionEvent): event is VerdictEvent {
  return VERDICTS.some((type) => type === event.type);
}
