import { addUsage } from '@/common/usage';
import type { Prisma } from '@/prisma/client/client';
import { costOf, ownersRates, promptTokensOf } from '../../prices/cost';
import type { ModelUsage } from '../../protocol/models';
import type { Batch } from '../keepers/batch';
import { warnOfBudgets } from './budget-cards';
import { storedUsageSchema } from './schemas';
import { type Addition, addToTotals } from './totals';

export interface TimedUsage {
  at: Date;
  usage: ModelUsage;
}

/** Prices a session's requests, stores them, and adds them to its sums and to the totals. */
export async function storeUsage(batch: Batch, reported: TimedUsage[]): Promise<void> {
  const { tx, session } = batch;
  const { id: sessionId, personId, projectId } = session;
  if (reported.length === 0 || !projectId) return;
  const { listedRates } = await import('../../prices/listed');
  const prices = await tx.modelPrice.findMany();
  const requests: Prisma.ModelRequestCreateManyInput[] = [];
  const additions: Addition[] = [];
  for (const { at, usage } of reported) {
    const { provider, model, cacheReadTokens, cacheWriteTokens, outputTokens, incomplete = false } = usage;
    const rates = ownersRates(prices, model) ?? listedRates(provider, model, at);
    const costUsd = rates ? costOf(usage, rates) : null;
    const subject = { at, personId, projectId, model };
    const tokens = { inputTokens: promptTokensOf(usage), cacheReadTokens, cacheWriteTokens, outputTokens };
    const counts = { ...tokens, incompleteRequests: incomplete ? 1 : 0 };
    requests.push({ ...subject, ...counts, sessionId, costUsd });
    additions.push({
      ...subject,
      sums: { ...counts, requests: 1, pricedUsd: costUsd ?? 0, unpricedRequests: rates ? 0 : 1 },
    });
  }
  await tx.modelRequest.createMany({ data: requests });
  await addToTotals(tx, additions);
  batch.set({ usage: addUsage(storedUsageSchema.parse(session.usage), ...additions.map(({ sums }) => sums)) });

  const project = await tx.project.findUniqueOrThrow({ where: { id: projectId }, select: { id: true, name: true } });
  await tx.usageProject.upsert({ where: { id: projectId }, create: project, update: project });
  await warnOfBudgets(batch, requests.find(({ costUsd }) => costUsd === null)?.model);
}
