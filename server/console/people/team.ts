import type { Role } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { messageOf } from '@/guard/errors';
import type { Person } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import type { Page } from '../http/schemas';
import { withSessionLock } from '../sessions/lock';
import { stopNow } from '../sessions/stop';
import { eraseValues } from '../vault/vault';
import { asOwner } from './as-owner';
import { endOwnership, endOwnersWork } from './former-owners';
import type { PersonView } from './schemas';

/** Everyone may see who is on the team. `removed` names those whom history still mentions. */
export async function listPeople({
  app,
}: Context): Promise<Page<PersonView> & { removed: Pick<Person, 'id' | 'name'>[] }> {
  const people = await app.db.person.findMany({ orderBy: { createdAt: 'asc' } });
  return {
    items: people
      .filter(({ removedAt }) => !removedAt)
      .map(({ id, name, email, role, createdAt }) => ({ id, name, email, role, joinedAt: createdAt.toISOString() })),
    next: null,
    removed: people.filter(({ removedAt }) => removedAt).map(({ id, name }) => ({ id, name })),
  };
}

export async function findPerson(tx: Tx, id: string): Promise<Person> {
  const person = await tx.person.findUnique({ where: { id, removedAt: null } });
  if (!person) throw new Refusal('not_found', 'There is no such person.');
  return person;
}

export async function changeRole(context: Context, id: string, role: Role): Promise<void> {
  const demoted = await asOwner(context, async (tx) => {
    const person = await findPerson(tx, id);
    if (person.role === role) return false;
    await endOwnership(tx, person);
    await tx.person.update({ where: { id }, data: { role } });
    await audit(tx, {
      actor: context.actor,
      action: 'person.role_changed',
      summary: `Made ${person.name} ${role === 'owner' ? 'an owner' : 'a member'}`,
      details: { personId: id, role },
    });
    return person.role === 'owner';
  });
  context.app.browsers.disconnect(id);
  if (!demoted) return;
  await endOwnersWork(context.app, id).catch((error: unknown) => {
    throw new Refusal(
      'unavailable',
      `They are a member now, but a dry run of theirs may still run. Stop it in Sessions. ${messageOf(error)}`,
    );
  });
}

export async function removePerson(context: Context, id: string): Promise<void> {
  const { app, actor } = context;
  await asOwner(context, async (tx) => {
    const person = await findPerson(tx, id);
    await endOwnership(tx, person);
    await tx.person.update({
      where: { id },
      data: {
        removedAt: new Date(),
        // Frees the address, so that they can be invited again, as a new person with a new Linux account.
        email: `${id}@removed.invalid`,
        signIns: { deleteMany: {} },
        credentials: { deleteMany: {} },
        tokens: { deleteMany: {} },
      },
    });
    await eraseValues(tx, id);
    const details = { personId: id, email: person.email };
    await audit(tx, { actor, action: 'person.removed', summary: `Removed ${person.name}`, details });
  });
  app.browsers.disconnect(id);
  app.live.publish([queryKeys.catalog]);
  await Promise.all([retire(app, id), endOwnersWork(app, id)]).catch((error: unknown) => {
    throw new Refusal(
      'unavailable',
      `They can no longer sign in, but their sessions may still run. Restart the console to finish. ${messageOf(error)}`,
    );
  });
}

/** At start-up: finishes removals that a crash cut short. */
export async function finishRemovals(app: App): Promise<void> {
  const unfinished = await app.db.person.findMany({ where: { removedAt: { not: null }, retiredAt: null } });
  await Promise.all(unfinished.map(({ id }) => retire(app, id)));
}

/** Stops their sessions and locks their Linux account. */
async function retire(app: App, id: string): Promise<void> {
  if (!app.supervisor.abilities) return;
  const running = await app.db.session.findMany({ where: { personId: id, endedAt: null }, select: { id: true } });
  const stop = (sessionId: string): Promise<boolean> =>
    withSessionLock(sessionId, () => stopNow(app, sessionId, 'Stopped, because its person was removed.'));
  await Promise.all(running.map((session) => stop(session.id))).finally(() =>
    app.supervisor.run('retireAccount', { personId: id }),
  );
  await app.db.person.update({ where: { id }, data: { retiredAt: new Date() } });
}
