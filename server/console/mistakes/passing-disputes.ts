import type { App } from '../app';
import { answerDispute, OPEN_DISPUTES } from '../inbox/disputes';
import { parseItem } from '../inbox/kinds';
import { changeSession } from '../keepers/change-session';
import { effectiveRules } from '../policy/effective';
import { currentPolicy } from '../policy/revisions';
import { inWorker } from '../policy/worker';

/** Closes each report whose call passes under the saved rules, as they apply to its own session. */
export async function closePassingDisputes(app: App, by: string): Promise<void> {
  const { db, layout } = app;
  const reported = await db.inboxItem.groupBy({ by: ['sessionId'], where: OPEN_DISPUTES });
  if (reported.length === 0) return;
  const policy = await currentPolicy(db);
  for (const { sessionId } of reported) {
    const include = { snapshot: true, inboxItems: { where: OPEN_DISPUTES } };
    const session = await db.session.findUnique({ where: { id: sessionId }, include });
    if (!session) continue;
    const disputes = session.inboxItems.flatMap((row) => {
      const item = parseItem(row);
      return item.kind === 'dispute' ? { ...item, id: row.id } : [];
    });
    const passing = await inWorker('passingDisputes', {
      disputes,
      place: { homes: layout.homes, account: session.account, folder: session.folder },
      snapshot: session.snapshot.content,
      rules: effectiveRules(policy, session),
    });
    if (passing.length === 0) continue;
    await changeSession(app, sessionId, async (batch) => {
      for (const id of passing) await answerDispute(batch, id, { by, passes: true });
    });
  }
}
