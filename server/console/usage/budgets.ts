import { can } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { formatUsd, roundUsd } from '@/common/usage';
import { invalid } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { refuseIfStale } from '../http/stale';
import { budgetInForce, sendBudgetsToAll, thisMonth } from './budget-state';
import type { BudgetInput, Budgets } from './schemas';
import { readTotal, readTotals } from './totals';

export async function readBudgets({ app: { db }, actor }: Context): Promise<Budgets> {
  const seesAll = can(actor, 'sessions.readAll');
  const { from } = thisMonth();
  const people = await db.person.findMany({
    where: { removedAt: null, id: seesAll ? undefined : actor.id },
    orderBy: { name: 'asc' },
  });
  const spent = new Map((await readTotals(db, { from }, ['personId'])).map((row) => [row.personId, row.pricedUsd]));
  const amounts = new Map(
    (await db.budget.findMany({ where: { scope: 'person' } })).map(({ subjectId, usd }) => [subjectId, usd]),
  );
  const personUsd = amounts.get('') ?? null;
  return {
    sessionUsd: await budgetInForce(db, 'session', ''),
    personUsd,
    team: seesAll
      ? { usd: await budgetInForce(db, 'team', ''), spentUsd: roundUsd((await readTotal(db, { from })).pricedUsd) }
      : null,
    people: people.map(({ id, name }) => ({
      id,
      name,
      usd: amounts.get(id) ?? personUsd,
      isOwn: amounts.has(id),
      spentUsd: roundUsd(spent.get(id) ?? 0),
    })),
  };
}

export async function setBudget({ app, actor }: Context, input: BudgetInput): Promise<void> {
  authorize(actor, 'budgets.manage');
  const { scope, subjectId, usd, replaces } = input;
  const asText = (amount: number | null): { usd: string } => ({ usd: String(amount ?? '') });
  await app.db.$transaction(async (tx) => {
    const name = await nameBudget(tx, input);
    const before = await budgetInForce(tx, scope, subjectId);
    refuseIfStale(asText(before), asText(usd), replaces === undefined ? undefined : asText(replaces));
    await tx.budget.deleteMany({ where: { scope, subjectId } });
    if (usd !== null) await tx.budget.create({ data: { scope, subjectId, usd } });
    await audit(tx, {
      actor,
      action: 'budget.changed',
      sessionId: (scope === 'session' && subjectId) || undefined,
      summary: usd === null ? `Removed ${name}` : `Set ${name} to ${formatUsd(usd)}`,
      details: { scope, subjectId, usd, before },
    });
  });
  app.live.publish([queryKeys.usage]);
  await sendBudgetsToAll(app);
}

/** Refuses a subject that does not exist. */
async function nameBudget(tx: Tx, { scope, subjectId }: BudgetInput): Promise<string> {
  if (!subjectId) return scope === 'team' ? 'the team’s budget' : `the budget of each ${scope}`;
  if (scope === 'team') throw invalid({ path: 'subjectId', message: 'The team’s budget takes none' });
  const query = { where: { id: subjectId }, select: { name: true } };
  const subject = await (scope === 'session' ? tx.session.findUnique(query) : tx.person.findUnique(query));
  if (!subject) throw invalid({ path: 'subjectId', message: `There is no such ${scope}` });
  return `the budget of ${subject.name}`;
}
