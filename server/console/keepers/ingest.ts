import { readMessage } from '../../protocol/keeper';
import { type JournalEntry, journalEntrySchema, type Screen } from '../../protocol/reports';
import type { App } from '../app';
import { raiseNotice } from '../inbox/raise';
import { storeAttended, storeRequest, storeRequestClosed } from '../inbox/requests';
import { storeHostCounts } from '../network/session-hosts';
import { endBudgetWait, startBudgetWait } from '../usage/budget-cards';
import { sendBudgetsAfterSpending } from '../usage/budget-state';
import { storeUsage, type TimedUsage } from '../usage/store';
import type { Batch } from './batch';
import { storeCall, storeConnection, storeResult, storeUnchecked } from './calls';
import { changeSession } from './change-session';
import { addCheckpoint, removeCheckpoints, storeCallCheckpoint, storeRestored } from './checkpoints';
import { endPauseAtLimit, storeLimitReached } from './limits';

const STEP_LENGTH = 200;

/** Stores journal lines. Each is stored once, however often it is sent, because its number is stored with it. */
export async function ingest(app: App, sessionId: string, lines: string): Promise<{ ended: boolean }> {
  const entries = lines.split('\n').flatMap((line) => (line && readMessage(journalEntrySchema, line)) || []);
  const usage: TimedUsage[] = [];
  const stored = await changeSession(app, sessionId, async (batch) => {
    for (const entry of entries) {
      if (batch.session.endedAt || entry.seq <= batch.session.lastSeq) continue;
      if (entry.report.type === 'model_usage') usage.push({ at: new Date(entry.at), usage: entry.report.usage });
      else await store(batch, entry);
      batch.set({ lastSeq: entry.seq });
    }
    await storeUsage(batch, usage);
    return { ended: batch.session.ending !== null };
  });
  if (usage.length > 0) await sendBudgetsAfterSpending(app, sessionId);
  return stored;
}

async function store(batch: Batch, { at: time, report }: JournalEntry): Promise<void> {
  const at = new Date(time);
  switch (report.type) {
    case 'checked_out':
      return batch.set({
        baseCommit: report.baseCommit,
        baseBranch: report.baseBranch,
        branch: report.branch ?? batch.session.branch,
      });
    case 'set_up':
      return batch.addEvent('project_set_up', at, {
        log: report.log,
        error: report.error,
        durationMs: report.durationMs,
      });
    case 'checkpoint':
      await addCheckpoint(batch, at, report.checkpoint, report.callId);
      return batch.addEvent(
        'checkpoint_saved',
        at,
        { checkpoint: report.checkpoint, summary: report.summary, durationMs: report.durationMs },
        report.callId,
      );
    case 'checkpoint_added':
      return addCheckpoint(batch, at, report.checkpoint);
    case 'checkpoints_removed':
      return removeCheckpoints(batch, report.checkpoints);
    case 'checkpoint_state':
      return batch.set({ checkpointState: report.state });
    case 'prompt_checkpoint':
      return batch.amendPrompt({ checkpoint: report.checkpoint });
    case 'call_checkpoint':
    case 'call_changed':
      return storeCallCheckpoint(batch, report);
    case 'restored':
      return storeRestored(batch, at, report);
    case 'started':
      return batch.set({ account: report.account, namespaces: report.namespaces });
    case 'screen':
      return batch.session.ending ? undefined : storeScreen(batch, report.screen);
    case 'conversation':
      return batch.set({ conversationId: report.id ?? null });
    case 'state':
      return batch.set({ state: report.state, ...(report.step && { step: report.step }) });
    case 'prompt':
      batch.set({ step: `Working on: ${report.text.slice(0, STEP_LENGTH)}`, stepAt: at, unsentPrompt: null });
      return batch.addEvent('prompt', at, { text: report.text });
    case 'call':
      return storeCall(batch, at, report);
    case 'connection':
      return storeConnection(batch, at, report);
    case 'hosts':
      return storeHostCounts(batch, at, report.hosts);
    case 'result':
      return storeResult(batch, at, report);
    case 'request':
      return storeRequest(batch, at, report.request);
    case 'request_closed':
      return storeRequestClosed(batch, at, report);
    case 'attended':
      return storeAttended(batch, at);
    case 'guard_error':
      batch.addEvent('guard_error', at, { message: report.message, ruleId: report.ruleId });
      return raiseNotice(batch, at, 'guard_error', report.ruleId ?? '', {
        message: report.message,
        ruleId: report.ruleId,
      });
    case 'unchecked':
      return storeUnchecked(batch, at, report);
    case 'guard_silent':
      batch.set({ guardSilent: report.silent });
      if (report.reason) batch.addEvent('guard_error', at, { message: report.reason });
      return report.silent ? raiseNotice(batch, at, 'guard_silent', '', {}) : undefined;
    case 'limits':
      return batch.set({ limits: report.limits });
    case 'limit_reached':
      return storeLimitReached(batch, at, report.reached);
    case 'limit_cleared':
      return endPauseAtLimit(batch, at);
    case 'budget_used_up':
      return startBudgetWait(batch, at, report.budget);
    case 'budget_cleared':
      return endBudgetWait(batch, at);
    case 'ended':
      batch.set({ ending: report.ending });
      return storeScreen(batch, report.screen);
  }
}

async function storeScreen({ tx, session }: Batch, screen: Screen): Promise<void> {
  const where = { sessionId: session.id };
  await tx.lastScreen.upsert({ where, create: { ...where, ...screen }, update: screen, select: { sessionId: true } });
}
