import { Hono } from 'hono';
import { Refusal } from '../../errors';
import type { App } from '../app';
import { type Anonymous, json, type SignedIn } from '../http/input';
import { acceptInvite, invite, setUp } from './join';
import { inviteSchema, joinSchema, signInSchema } from './schemas';

async function signIn(
  app: App,
  { email, password }: { email: string; password: string },
): Promise<{ 'set-cookie': string[] }> {
  const response = await app.auth.api.signInEmail({ body: { email, password }, asResponse: true });
  if (!response.ok) throw new Refusal('signed_out', 'That e-mail address and password do not match.');
  return { 'set-cookie': response.headers.getSetCookie() };
}

/** The ways in, open to anyone. */
export const doorRoutes = new Hono<Anonymous>()
  .post('/setup', json(joinSchema), async (c) => {
    await setUp(c.var.app, c.req.valid('json'));
    return c.json({ ok: true }, 200, await signIn(c.var.app, c.req.valid('json')));
  })
  .post('/invites/accept', json(joinSchema), async (c) => {
    await acceptInvite(c.var.app, c.req.valid('json'));
    return c.json({ ok: true }, 200, await signIn(c.var.app, c.req.valid('json')));
  })
  .post('/sign-in', json(signInSchema), async (c) =>
    c.json({ ok: true }, 200, await signIn(c.var.app, c.req.valid('json'))),
  );

export const peopleRoutes = new Hono<SignedIn>()
  .get('/me', (c) => c.json(c.var.actor))
  .post('/invites', json(inviteSchema), async (c) => c.json(await invite(c.var, c.req.valid('json').role)));
