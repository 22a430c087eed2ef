import { Refusal } from '../../errors';
import type { App } from '../app';
import { holderOf } from '../people/tokens';
import type { Actor } from './permissions';

/** Who is calling, read afresh each time so that removal and demotion take effect at once. */
export async function identify(app: App, headers: Headers): Promise<Actor | undefined> {
  const token = headers.get('authorization')?.match(/^Bearer (.+)$/i)?.[1];
  const id = token ? await holderOf(app, token) : (await app.auth.api.getSession({ headers }))?.user.id;
  if (!id) return undefined;
  const person = await app.db.person.findUnique({
    where: { id, removedAt: null },
    select: { id: true, name: true, role: true },
  });
  return person ? { ...person, via: token ? 'token' : 'browser' } : undefined;
}

/** A browser sends its cookie unasked, so whatever `changes` things must also say which page sent it. */
export async function requireActor(app: App, headers: Headers, changes: boolean): Promise<Actor> {
  const actor = await identify(app, headers);
  if (!actor) throw new Refusal('signed_out', 'Sign in first.');
  if (changes && actor.via === 'browser' && !headers.has('origin')) {
    throw new Refusal('forbidden', 'This request needs an Origin header that matches the console.');
  }
  return actor;
}
