import type * as z from 'zod';
import { type Actor, can } from '@/common/permissions';
import type { Rule } from '@/guard/rules/schemas';
import { Refusal } from '../../errors';
import type { Context } from '../app';
import { toPage } from '../database/pages';
import type { Page } from '../http/schemas';
import { loadCatalog } from './catalog';
import { currentRevision, partAt, toRevisionView } from './revisions';
import type { Catalog, Guardrails, historySchema, Part, Policy, RevisionView, Saved } from './schemas';

export async function readPart<P extends Part>({ app }: Context, part: P, at?: number): Promise<Saved<Policy[P]>> {
  const current = await currentRevision(app.db);
  const revision = at ?? current;
  if (revision > current) throw new Refusal('not_found', 'There is no such revision.');
  const { content, saved } = await partAt(app.db, part, revision);
  return Object.assign({ revision, saved }, content);
}

export async function readGuardrails(context: Context, at?: number): Promise<Saved<Guardrails>> {
  const guardrails = await readPart(context, 'guardrails', at);
  return { ...guardrails, rules: shownTo(context.actor, guardrails.rules) };
}

export async function listRevisions(
  { app }: Context,
  { part, cursor, limit }: z.infer<typeof historySchema>,
): Promise<Page<RevisionView>> {
  const rows = await app.db.policyRevision.findMany({
    where: { part, revision: { lt: cursor } },
    orderBy: { revision: 'desc' },
    take: limit + 1,
    omit: { content: true },
  });
  return toPage(rows, limit, toRevisionView, ({ revision }) => revision);
}

export async function readCatalog({ app, actor }: Context): Promise<Catalog> {
  const catalog = await loadCatalog(app.db);
  return { ...catalog, packs: catalog.packs.map((pack) => ({ ...pack, rules: shownTo(actor, pack.rules) })) };
}

/** Examples may hold someone's real commands. */
function shownTo<R extends Rule>(actor: Actor, rules: R[]): R[] {
  return can(actor, 'policy.readExamples') ? rules : rules.map((rule) => ({ ...rule, examples: undefined }));
}
