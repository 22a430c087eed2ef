import { queryKeys } from '@/common/query-keys';
import { addUsage } from '@/common/usage';
import { costOf } from '../../prices/cost';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import { inBatches, ROWS_AT_ONCE } from '../database/batches';
import type { Tx } from '../database/client';
import { sendBudgetsToAll } from './budget-state';
import { type ModelPrice, storedUsageSchema } from './schemas';
import { type Addition, addToTotals } from './totals';

export async function listPrices({ app }: Context): Promise<{ items: ModelPrice[]; next: null }> {
  return { items: await app.db.modelPrice.findMany({ orderBy: { model: 'asc' } }), next: null };
}

/** It also prices the model's earlier requests whose price was unknown. Those that have a cost keep it. */
export async function setPrice({ app, actor }: Context, price: ModelPrice): Promise<void> {
  authorize(actor, 'budgets.manage');
  await app.db.$transaction(async (tx) => {
    await tx.modelPrice.upsert({ where: { model: price.model }, create: price, update: price });
    await audit(tx, { actor, action: 'price.changed', summary: `Set the price of ${price.model}`, details: price });
  });
  await inBatches(() => app.db.$transaction((tx) => priceEarlierRequests(tx, price)));
  await announce(app);
}

export async function removePrice({ app, actor }: Context, model: string): Promise<void> {
  authorize(actor, 'budgets.manage');
  await app.db.$transaction(async (tx) => {
    const { count } = await tx.modelPrice.deleteMany({ where: { model } });
    if (count > 0)
      await audit(tx, { actor, action: 'price.changed', summary: `Removed the price of ${model}`, details: { model } });
  });
  await announce(app);
}

function announce(app: App): Promise<void> {
  app.live.publish([queryKeys.usage, queryKeys.sessions, queryKeys.everySession]);
  return sendBudgetsToAll(app);
}

async function priceEarlierRequests(tx: Tx, price: ModelPrice): Promise<{ count: number }> {
  const requests = await tx.modelRequest.findMany({ where: { model: price.model, costUsd: null }, take: ROWS_AT_ONCE });
  const additions: (Addition & { sessionId: string })[] = [];
  for (const request of requests) {
    const inputTokens = request.inputTokens - request.cacheReadTokens - request.cacheWriteTokens;
    const costUsd = costOf({ ...request, inputTokens }, price);
    await tx.$executeRaw`UPDATE "ModelRequest" SET "costUsd" = ${costUsd} WHERE "id" = ${request.id}`;
    additions.push({ ...request, sums: addUsage({ pricedUsd: costUsd, unpricedRequests: -1 }) });
  }
  await addToTotals(tx, additions);
  const where = { id: { in: [...new Set(requests.map(({ sessionId }) => sessionId))] } };
  for (const { id, usage } of await tx.session.findMany({ where, select: { id: true, usage: true } })) {
    const added = additions.filter(({ sessionId }) => sessionId === id).map(({ sums }) => sums);
    await tx.session.updateMany({ where: { id }, data: { usage: addUsage(storedUsageSchema.parse(usage), ...added) } });
  }
  return { count: requests.length };
}
