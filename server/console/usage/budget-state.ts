// Where a session stands against its budgets, and how its keeper learns of that.
import { BUDGET_SCOPES, type BudgetScope, dayOf, roundUsd } from '@/common/usage';
import type { Session } from '@/prisma/client/client';
import type { BudgetState, BudgetUse } from '../../protocol/budgets';
import type { App } from '../app';
import type { Tx } from '../database/client';
import { storedUsageSchema } from './schemas';
import { readTotal } from './totals';

type Spender = Pick<Session, 'id' | 'personId' | 'usage'>;

export function thisMonth(): { from: string; endsAt: number } {
  const now = new Date();
  const [year, month] = [now.getUTCFullYear(), now.getUTCMonth()];
  return { from: dayOf(Date.UTC(year, month)), endsAt: Date.UTC(year, month + 1) };
}

/** The subject's own budget, or else the one for all. */
export async function budgetInForce(db: Tx, scope: BudgetScope, subjectId: string): Promise<number | null> {
  const where = { scope, subjectId: { in: [subjectId, ''] } };
  return (await db.budget.findFirst({ where, orderBy: { subjectId: 'desc' } }))?.usd ?? null;
}

/** Each budget that applies to the session. */
export async function budgetsOf(db: Tx, { id, personId, usage }: Spender): Promise<BudgetUse[]> {
  const budgets: BudgetUse[] = [];
  for (const scope of BUDGET_SCOPES) {
    const usd = await budgetInForce(db, scope, { session: id, person: personId, team: '' }[scope]);
    if (usd === null) continue;
    const { pricedUsd } =
      scope === 'session'
        ? storedUsageSchema.parse(usage)
        : await readTotal(db, { from: thisMonth().from, personId: scope === 'person' ? personId : undefined });
    budgets.push({ scope, usd, spentUsd: roundUsd(pricedUsd) });
  }
  return budgets;
}

export async function budgetStateOf(db: Tx, session: Spender): Promise<BudgetState> {
  const budgets = await budgetsOf(db, session);
  const usedUp = budgets.find(({ scope, usd, spentUsd }) => scope !== 'session' && spentUsd >= usd);
  const { requests, pricedUsd } = storedUsageSchema.parse(session.usage);
  return {
    requests,
    spentUsd: roundUsd(pricedUsd),
    sessionUsd: budgets.find(({ scope }) => scope === 'session')?.usd,
    usedUp: usedUp && { budget: usedUp, until: thisMonth().endsAt },
    prices: await db.modelPrice.findMany(),
  };
}

/** It is sent from within the transaction, so that an older state never overtakes a newer one. */
export function sendBudgets({ db, keepers, log }: App, id: string): Promise<BudgetState | undefined> {
  return db
    .$transaction(async (tx) => {
      const session = await tx.session.findUnique({ where: { id }, select: { id: true, personId: true, usage: true } });
      const state = session ? await budgetStateOf(tx, session) : undefined;
      if (state) keepers.get(id)?.send({ type: 'budgets', state });
      return state;
    })
    .catch((err: unknown) => void log.error({ err, sessionId: id }, 'a keeper could not be told its budgets'));
}

export async function sendBudgetsToAll(app: App): Promise<void> {
  for (const id of [...app.keepers.roundsLeft.keys()]) {
    await sendBudgets(app, id);
    await new Promise(setImmediate);
  }
}

/** What one session spends may use up the month of the others. */
export async function sendBudgetsAfterSpending(app: App, sessionId: string): Promise<void> {
  if ((await sendBudgets(app, sessionId))?.usedUp) await sendBudgetsToAll(app);
}
