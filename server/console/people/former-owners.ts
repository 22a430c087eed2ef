// What an owner's power started ends with it, and stays ended if they become an owner again.
import type { Person } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App } from '../app';
import type { Tx } from '../database/client';
import type { KeeperLink } from '../keepers/links';
import { withSessionLock } from '../sessions/lock';
import { stopNow } from '../sessions/stop';

/** Ends their invites, and through `demotedAt` their reset links, uploads and exports. */
export async function endOwnership(tx: Tx, { id, name, role }: Person): Promise<void> {
  if (role !== 'owner') return;
  if ((await tx.person.count({ where: { role, removedAt: null } })) === 1) {
    throw new Refusal('conflict', `${name} is the last owner. Make someone else an owner first.`);
  }
  await tx.invite.deleteMany({ where: { createdById: id } });
  await tx.person.update({ where: { id }, data: { demotedAt: new Date() } });
}

/** Ends what lives outside the database, once `endOwnership` is committed. */
export async function endOwnersWork(app: App, personId: string): Promise<void> {
  app.backtests.get(personId)?.cancel();
  app.backtests.delete(personId);
  await clearWaivers(app, personId);
  await stopFormerOwnersDryRuns(app);
}

/** Also runs at start-up, for a demotion that a crash cut short. */
export async function stopFormerOwnersDryRuns(app: App): Promise<void> {
  const running = await app.db.session.findMany({
    where: { dryRun: true, endedAt: null },
    select: { id: true, startedAt: true, person: { select: { role: true, demotedAt: true, removedAt: true } } },
  });
  // Removal stops all of a person's sessions, with a reason of its own.
  const unowned = running.filter(
    ({ startedAt, person: { role, demotedAt, removedAt } }) =>
      !removedAt && (role !== 'owner' || (demotedAt && demotedAt > startedAt)),
  );
  const reason = 'Stopped, because only an owner can have a dry run.';
  await Promise.all(unowned.map(({ id }) => withSessionLock(id, () => stopNow(app, id, reason))));
}

/** In each run where they let a call through for good. A keeper does not know who allowed what, so it forgets all. */
async function clearWaivers({ db, keepers }: App, personId: string): Promise<void> {
  const clear = (keeper: KeeperLink): void => keeper.send({ type: 'clear_waivers' });
  const running = await db.session.findMany({ where: { endedAt: null }, select: { id: true, startedAt: true } });
  for (const { id, startedAt } of running) {
    const waivers = await db.auditEntry.count({
      where: {
        sessionId: id,
        actorId: personId,
        at: { gte: startedAt },
        OR: [{ action: 'deny.allowed' }, { action: 'request.decided', details: { contains: '"remember":true' } }],
      },
    });
    if (waivers === 0) continue;
    const keeper = keepers.get(id);
    if (keeper) clear(keeper);
    else keepers.once(id, clear);
  }
}
