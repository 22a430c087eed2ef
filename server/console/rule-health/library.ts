import type { RemovedRule } from '@/guard/analytics/suggestions/removed';
import { ruleSchema } from '@/guard/rules/schemas';
import type { Tx } from '../database/client';
import { jsonText } from '../database/json';
import { replace, upsert } from '../database/upsert';
import { effectiveRules } from '../policy/effective';
import { policyAt } from '../policy/revisions';
import { changeTest } from '../policy/summary';

const REMEMBERED_REMOVALS = 200;
const ruleCodec = jsonText(ruleSchema);

/** Notes which rules the revision after `done` added, changed and removed. Returns its number, if there is one. */
export async function recordNextRevision(tx: Tx, done: number): Promise<number | undefined> {
  const next =
    done < 0
      ? { revision: 0, savedAt: new Date() }
      : await tx.policyRevision.findFirst({
          where: { revision: { gt: done } },
          orderBy: { revision: 'asc' },
          select: { revision: true, savedAt: true },
        });
  if (!next) return undefined;
  const { revision, savedAt: at } = next;
  const [previous, policy] = [await policyAt(tx, Math.max(done, 0)), await policyAt(tx, revision)];
  const rules = effectiveRules(policy);
  const builtIn = rules.filter(({ pack }) => pack).length;
  await tx.librarySize.create({ data: { revision, at, own: rules.length - builtIn, builtIn } });

  const records = await tx.ruleRecord.findMany({ where: { inForceSince: { not: null } } });
  const before = new Map(records.map((record) => [record.ruleId, record.addedAt ?? record.inForceSince]));
  const after = new Set(rules.map(({ id }) => id));
  const hasChanged = changeTest(previous, policy);
  const rows = [...new Set([...before.keys(), ...after])]
    .filter((id) => before.has(id) !== after.has(id) || hasChanged(id))
    .map((id) => (after.has(id) ? [id, at, revision, before.get(id) ?? null] : [id, null, revision, null]));
  await upsert(tx, 'RuleRecord', ['ruleId'], { inForceSince: replace, changedIn: replace, addedAt: replace }, rows);

  const removed = effectiveRules(previous)
    .filter(({ id }) => !after.has(id))
    .map((rule) => [rule.id, JSON.stringify(rule), at]);
  await upsert(tx, 'RemovedRule', ['ruleId'], { rule: replace, removedAt: replace }, removed);
  return revision;
}

export async function removedRules(tx: Tx): Promise<RemovedRule[]> {
  const rows = await tx.removedRule.findMany({ orderBy: { removedAt: 'desc' }, take: REMEMBERED_REMOVALS });
  return rows.map(({ rule, removedAt }) => ({ rule: ruleCodec.decode(rule), removedAt: removedAt.getTime() }));
}
