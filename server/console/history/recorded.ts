import path from 'node:path';
import * as z from 'zod';
import type { PastCall } from '@/common/analytics';
import { imaginedWorld, type World } from '@/guard/world';
import { recordedCallSchema, resultReportSchema } from '../../protocol/reports';
import { jsonText } from '../database/json';
import { toolCallSchema } from '../sessions/event-types';

const activityCallCodec = jsonText(toolCallSchema);
const importedCallCodec = jsonText(
  recordedCallSchema.extend({
    session: z.string(),
    at: z.number().optional(),
    outcome: resultReportSchema.shape.outcome,
    error: z.string().optional(),
  }),
);

/** Undefined for a damaged row. */
export function importedCallOf(json: string): PastCall | undefined {
  return importedCallCodec.safeDecode(json).data;
}

/** Undefined for a damaged row, which Activity shows as such. */
export function activityCallOf(json: string, session: string, at: Date): PastCall | undefined {
  const { data } = activityCallCodec.safeDecode(json);
  if (!data) return undefined;
  const { tool, nativeTool, input, cwd, subagent, summary, truncated, error } = data;
  const outcome = data.outcome === 'running' ? 'unknown' : data.outcome;
  return { tool, nativeTool, input, cwd, subagent, summary, truncated, error, outcome, session, at: at.getTime() };
}

/** The session's own home and checkout, which are never looked at. */
export function worldOfSession(homes: string, { account, folder }: { account: string | null; folder: string }): World {
  const home = path.join(homes, account ?? 'unknown');
  return imaginedWorld({ home, workspace: path.join(home, folder) });
}
