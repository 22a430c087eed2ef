import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { closePassingDisputes } from '../mistakes/passing-disputes';
import { loadCatalog } from './catalog';
import { currentPolicy, currentRevision, partAt, toRevisionView } from './revisions';
import type { Part, Policy, Saved } from './schemas';
import { describeSave, summarise } from './summary';
import { faultsIn, parsePart, refuseFaults } from './validate';

const TITLES: Record<Part, string> = { guardrails: 'Guardrails', approvals: 'Tool approvals', network: 'Network' };

export async function savePart<P extends Part>(
  { app, actor }: Context,
  part: P,
  input: { revision: number },
): Promise<Saved<Policy[P]>> {
  authorize(actor, 'policy.save');
  const content = parsePart(part, input);
  refuseFaults(await faultsIn(app.db, part, content));

  const saved = await app.db.$transaction(async (tx) => {
    const current = await currentRevision(tx);
    const before = await partAt(tx, part);
    if (input.revision > current) throw new Refusal('conflict', `The newest revision is ${current}.`);
    if (before.saved && before.saved.revision > input.revision) {
      const { author, revision } = before.saved;
      throw new Refusal('conflict', `${author} has saved ${TITLES[part]} since, as revision ${revision}.`);
    }
    const revision = current + 1;
    const policy = await currentPolicy(tx);
    const next = { ...policy, [part]: content };
    const details = describeSave(part, policy, next, await loadCatalog(tx));
    const summary = summarise(details);
    await audit(tx, {
      actor,
      action: 'policy.saved',
      summary: `Saved ${TITLES[part]} as revision ${revision}. ${summary}`,
      details: { part, revision, ...details },
    });
    return tx.policyRevision.create({
      data: { revision, part, summary, content: JSON.stringify(content), authorId: actor.id, authorName: actor.name },
      omit: { content: true },
    });
  });
  app.suggestions.forget('rules' in content ? content.rules : []);
  app.live.publish([queryKeys.policy, queryKeys.sessions, queryKeys.everySession, queryKeys.history]);
  // The save stands either way, and the next one looks at every open dispute again.
  await closePassingDisputes(app, actor.name).catch((err: unknown) =>
    app.log.error({ err }, 'disputes could not be judged'),
  );
  return Object.assign({ revision: saved.revision, saved: toRevisionView(saved) }, content);
}
