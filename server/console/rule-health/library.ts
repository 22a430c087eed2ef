import type { Tx } from '../database/client';
import { upsert } from '../database/upsert';
import { effectiveRules } from '../policy/effective';
import { partAt } from '../policy/revisions';

/** Notes which rules the revision after `done` had in force. Returns its number, if there is one. */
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
  const rules = effectiveRules({
    guardrails: (await partAt(tx, 'guardrails', revision)).content,
    approvals: (await partAt(tx, 'approvals', revision)).content,
  });
  const builtIn = rules.filter(({ pack }) => pack).length;
  await tx.librarySize.create({ data: { revision, at, own: rules.length - builtIn, builtIn } });

  const records = await tx.ruleRecord.findMany({ where: { inForceSince: { not: null } }, select: { ruleId: true } });
  const [before, after] = [new Set(records.map(({ ruleId }) => ruleId)), new Set(rules.map(({ id }) => id))];
  const changed = [...before, ...after].filter((id) => before.has(id) !== after.has(id));
  const rows = changed.map((id) => [id, after.has(id) ? at : null]);
  await upsert(tx, 'RuleRecord', ['ruleId'], { inForceSince: (_, fresh) => fresh }, rows);
  return revision;
}
