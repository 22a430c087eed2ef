import { Refusal } from '../../errors';
import type { App, Context } from '../app';
import { holderOf } from '../people/tokens';

/** Who is calling, read afresh each time so that removal and demotion take effect at once. */
export async function identify(app: App, headers: Headers): Promise<Context | undefined> {
  const token = headers.get('authorization')?.match(/^Bearer (.+)$/i)?.[1];
  const signIn = token ? undefined : (await app.auth.api.getSession({ headers }))?.session;
  const id = token ? await holderOf(app, token) : signIn?.userId;
  if (!id) return undefined;
  const person = await app.db.person.findUnique({
    where: { id, removedAt: null },
    select: { id: true, name: true, role: true },
  });
  return person ? { app, actor: { ...person, via: token ? 'token' : 'browser' }, signIn } : undefined;
}

/** A browser sends its cookie unasked, so whatever `changes` things must also say which page sent it. */
export async function requireCaller(app: App, headers: Headers, changes: boolean): Promise<Context> {
  const caller = await identify(app, headers);
  if (!caller) throw new Refusal('signed_out', 'Sign in first.');
  if (changes && caller.signIn && !headers.has('origin')) {
    throw new Refusal('forbidden', 'This request needs an Origin header that matches the console.');
  }
  return caller;
}
