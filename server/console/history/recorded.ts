import path from 'node:path';
import type { PastCall } from '@/common/analytics';
import { imaginedWorld, type World } from '@/guard/world';
import type { EventData } from '../sessions/event-types';

export function pastCallOf(data: EventData['tool_call'], session: string, at: Date): PastCall {
  const { tool, nativeTool, input, cwd, subagent, summary, truncated, error } = data;
  const outcome = data.outcome === 'running' ? 'unknown' : data.outcome;
  return { tool, nativeTool, input, cwd, subagent, summary, truncated, error, outcome, session, at: at.getTime() };
}

/** The session's own home and checkout, which are never looked at. */
export function worldOfSession(homes: string, { account, folder }: { account: string | null; folder: string }): World {
  const home = path.join(homes, account ?? 'unknown');
  return imaginedWorld({ home, workspace: path.join(home, folder) });
}
