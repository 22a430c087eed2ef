import { queryKeys } from '@/common/query-keys';
import { roundUsd, WARNING_SHARE } from '@/common/usage';
import { raiseNotice } from '../inbox/raise';
import type { Batch } from '../keepers/batch';
import { budgetsOf, thisMonth } from './budget-state';
import type { BudgetUse } from './schemas';

/** Tells the session's person of each budget that is nearly used up, and of a model that no budget can count. */
export async function warnOfBudgets(batch: Batch, unpricedModel?: string): Promise<void> {
  const budgets = await budgetsOf(batch.tx, batch.session);
  const month = thisMonth().from;
  for (const budget of budgets) {
    const key = [budget.scope, budget.scope === 'session' ? batch.session.id : month, budget.usd].join();
    if (budget.spentUsd >= roundUsd(budget.usd * WARNING_SHARE) && (await isFirstWarning(batch, key)))
      await raiseNotice(batch, new Date(), 'budget_warning', budget.scope, budget);
  }
  if (unpricedModel && budgets.length > 0 && (await isFirstWarning(batch, `model,${month},${unpricedModel}`)))
    await raiseNotice(batch, new Date(), 'unpriced_model', unpricedModel, { model: unpricedModel });
}

async function isFirstWarning({ tx, session: { personId } }: Batch, key: string): Promise<boolean> {
  if (await tx.budgetWarning.count({ where: { personId, key } })) return false;
  await tx.budgetWarning.create({ data: { personId, key } });
  return true;
}

export async function startBudgetWait(batch: Batch, at: Date, budget: BudgetUse): Promise<void> {
  await endBudgetWait(batch, at);
  await closeCards(batch, at, { kind: 'budget_warning', key: budget.scope });
  batch.set({ waitsForBudget: true });
  await raiseNotice(batch, at, 'budget', budget.scope, budget);
}

export async function endBudgetWait(batch: Batch, at: Date): Promise<void> {
  if (!batch.session.waitsForBudget) return;
  batch.set({ waitsForBudget: false });
  await closeCards(batch, at, { kind: 'budget' });
}

async function closeCards(batch: Batch, at: Date, which: { kind: string; key?: string }): Promise<void> {
  await batch.tx.inboxItem.updateMany({
    where: { ...which, sessionId: batch.session.id, closedAt: null },
    data: { status: 'acknowledged', closedAt: at },
  });
  batch.updates.push(queryKeys.inbox);
}
