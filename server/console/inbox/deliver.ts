import { queryKeys } from '@/common/query-keys';
import { messageOf } from '@/guard/errors';
import type { InboxItem } from '@/prisma/client/client';
import type { App } from '../app';
import { toJson } from '../database/json';
import { parseItem } from './kinds';
import { requestOf } from './requests';

const NOT_RUN = 'Nothing in your command was run: run the rest of it again, without the install.';

/** Safe to repeat: a keeper ignores a decision on a call that it no longer holds, and apt installs a package once. */
export async function deliverDecision(app: App, item: InboxItem): Promise<void> {
  const { id: requestId, sessionId, status, closedBy, note, remember } = item;
  const approved = status === 'approved';
  app.keepers
    .get(sessionId)
    ?.send({ type: 'decision', requestId, approved, by: closedBy ?? '', note: note ?? undefined, remember });

  const request = requestOf(item);
  if (!approved || !request.aptPackages) return;
  const outcome =
    request.installed ??
    (await app.supervisor.run('installPackages', { names: request.aptPackages }).then(
      ({ versions }) => `${closedBy} approved, and ${versions.join(', ')} is now installed.`,
      (error: unknown) => `${closedBy} approved, but the install failed: ${messageOf(error).slice(-500)}`,
    ));
  app.keepers.get(sessionId)?.send({ type: 'installed', requestId, outcome: `${outcome} ${NOT_RUN}` });
  await app.db.inboxItem.updateMany({
    where: { id: requestId },
    data: { data: toJson({ ...request, installed: outcome }) },
  });
  app.live.publish([queryKeys.inbox]);
}

/** For a keeper that has just connected, and may have missed some. */
export async function resendDecisions(app: App, sessionId: string, requestIds: string[]): Promise<void> {
  // A fingerprint from an earlier run matches nothing, as each keeper has its own key.
  for (const row of await app.db.inboxItem.findMany({ where: { sessionId, kind: 'block', status: 'allowed' } })) {
    const item = parseItem(row);
    if (item.kind === 'block' && item.fingerprint)
      app.keepers.get(sessionId)?.send({ type: 'allow', fingerprint: item.fingerprint });
  }
  const decided = await app.db.inboxItem.findMany({
    where: { id: { in: requestIds }, sessionId, status: { in: ['approved', 'rejected'] } },
  });
  await Promise.all(decided.map((item) => deliverDecision(app, item)));
}
