import { findManifest } from '@/common/agents';
import type { Session } from '@/prisma/client/client';
import { endingSchema } from '../../protocol/reports';
import type { DoingNow } from './schemas';

/** Long enough to be noticed, though the agent has moved on. */
const BLOCK_SHOWN_MS = 15_000;

type Facts = Pick<
  Session,
  | 'agent'
  | 'state'
  | 'step'
  | 'stepAt'
  | 'heldCall'
  | 'blockText'
  | 'blockedAt'
  | 'guardSilent'
  | 'pausedAtLimit'
  | 'waitsForBudget'
  | 'ending'
  | 'endedAt'
>;

export function doingNow(session: Facts, now: number = Date.now()): DoingNow {
  const { state, step, stepAt, blockText, blockedAt } = session;
  if (session.endedAt) return { text: endingSchema.safeParse(session.ending).data?.reason ?? 'Ended', tone: 'plain' };
  if (session.guardSilent) return { text: 'Guard not reporting', tone: 'amber' };
  if (session.pausedAtLimit) return { text: 'Paused at a limit', tone: 'amber' };
  if (session.waitsForBudget) return { text: 'Waiting for a higher budget', tone: 'amber' };
  if (blockedAt && blockText !== null) {
    const until = blockedAt.getTime() + BLOCK_SHOWN_MS;
    const movedOn = stepAt !== null && stepAt > blockedAt;
    if (!movedOn || now < until) {
      return {
        text: `Blocked ${ago(now - blockedAt.getTime())}: ${blockText}`,
        tone: 'amber',
        block: { at: blockedAt.toISOString(), summary: blockText },
        ...(movedOn && { until: new Date(until).toISOString() }),
      };
    }
  }
  if (state === 'needs_you' && session.heldCall !== null)
    return { text: `Waiting for approval: ${session.heldCall}`, tone: 'plain' };
  if (state === 'idle')
    return { text: `Waiting for a ${findManifest(session.agent)?.takes ?? 'prompt'}`, tone: 'plain' };
  return { text: step ?? (state === 'starting' ? 'Starting' : 'Thinking'), tone: 'plain' };
}

function ago(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / (24 * 60))}d ago`;
}
