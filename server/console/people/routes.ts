import { getConnInfo } from '@hono/node-server/conninfo';
import { Hono } from 'hono';
import { clientAddress } from '../access/address';
import { type Anonymous, json, type SignedIn } from '../http/input';
import { findInvite, invite, listInvites, revokeInvite } from './invites';
import { acceptInvite, checkSetupLink, setUp } from './join';
import { changePassword, findReset, issueResetLink, resetPassword } from './passwords';
import { readMe, saveProfile } from './profile';
import {
  inviteSchema,
  joinSchema,
  linkSchema,
  newTokenSchema,
  passwordChangeSchema,
  profileChangeSchema,
  resetSchema,
  roleSchema,
  signInSchema,
} from './schemas';
import { admit, signIn, signOut } from './sign-in';
import { changeRole, listPeople, removePerson } from './team';
import { createToken, listTokens, revokeToken } from './tokens';

const OK = { ok: true };

/** The ways in, open to anyone. A `check` says whether a link still works, without spending it. */
export const doorRoutes = new Hono<Anonymous>()
  .get('/setup', (c) => c.json({ hasOwner: !c.var.app.setupToken }))
  .post('/setup/check', json(linkSchema), async (c) => {
    await checkSetupLink(c.var.app, c.var.app.db, c.req.valid('json').token);
    return c.json(OK);
  })
  .post('/setup', json(joinSchema), async (c) => {
    await setUp(c.var.app, c.req.valid('json'));
    return c.json(OK, 200, { 'set-cookie': await admit(c.var.app, c.req.valid('json')) });
  })
  .post('/invites/check', json(linkSchema), async (c) => {
    const { role, invitedBy } = await findInvite(c.var.app.db, c.req.valid('json').token);
    return c.json({ role, invitedBy });
  })
  .post('/invites/accept', json(joinSchema), async (c) => {
    await acceptInvite(c.var.app, c.req.valid('json'));
    return c.json(OK, 200, { 'set-cookie': await admit(c.var.app, c.req.valid('json')) });
  })
  .post('/reset-password/check', json(linkSchema), async (c) => {
    const { person } = await findReset(c.var.app, c.req.valid('json').token);
    return c.json({ email: person.email });
  })
  .post('/reset-password', json(resetSchema), async (c) => {
    const { token, password } = c.req.valid('json');
    return c.json(OK, 200, { 'set-cookie': await resetPassword(c.var.app, token, password) });
  })
  .post('/sign-in', json(signInSchema), async (c) => {
    const address = clientAddress(c.var.app.settings, getConnInfo(c).remote.address, c.req.header('x-forwarded-for'));
    const from = { address, cookie: c.req.header('cookie') };
    return c.json(OK, 200, { 'set-cookie': await signIn(c.var.app, c.req.valid('json'), from) });
  });

export const peopleRoutes = new Hono<SignedIn>()
  .post('/sign-out', async (c) => c.json(OK, 200, { 'set-cookie': await signOut(c.var, c.req.raw.headers) }))
  .get('/me', async (c) => c.json(await readMe(c.var)))
  .put('/me', json(profileChangeSchema), async (c) => {
    await saveProfile(c.var, c.req.valid('json'));
    return c.json(OK);
  })
  .put('/me/password', json(passwordChangeSchema), async (c) =>
    c.json(OK, 200, { 'set-cookie': await changePassword(c.var, c.req.valid('json')) }),
  )
  .get('/tokens', async (c) => c.json(await listTokens(c.var)))
  .post('/tokens', json(newTokenSchema), async (c) => c.json(await createToken(c.var, c.req.valid('json').name)))
  .delete('/tokens/:id', async (c) => {
    await revokeToken(c.var, c.req.param('id'));
    return c.json(OK);
  })
  .get('/people', async (c) => c.json(await listPeople(c.var)))
  .put('/people/:id/role', json(roleSchema), async (c) => {
    await changeRole(c.var, c.req.param('id'), c.req.valid('json').role);
    return c.json(OK);
  })
  .post('/people/:id/reset-link', async (c) => c.json(await issueResetLink(c.var, c.req.param('id'))))
  .delete('/people/:id', async (c) => {
    await removePerson(c.var, c.req.param('id'));
    return c.json(OK);
  })
  .get('/invites', async (c) => c.json(await listInvites(c.var)))
  .post('/invites', json(inviteSchema), async (c) => c.json(await invite(c.var, c.req.valid('json'))))
  .delete('/invites/:id', async (c) => {
    await revokeInvite(c.var, c.req.param('id'));
    return c.json(OK);
  });
