import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { newVariableSchema, secrecySchema } from '../vault/schemas';
import { listSignIns } from './agent-sign-ins';
import { readGit, removeGitToken, setGitAuthor, setGitToken } from './git';
import { gitAuthorSchema, gitTokenSchema, signInQuerySchema, signInSchema } from './schemas';
import { openHomeShell, openSignInTerminal } from './terminals';
import { changeVariable, listVariables } from './variables';

export const accountRoutes = new Hono<SignedIn>()
  .get('/account/variables', async (c) => c.json(await listVariables(c.var)))
  .put('/account/variables/:name', json(newVariableSchema), async (c) => {
    await changeVariable(c.var, c.req.param('name'), { type: 'store', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .patch('/account/variables/:name', json(secrecySchema), async (c) => {
    await changeVariable(c.var, c.req.param('name'), { type: 'mark', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .delete('/account/variables/:name', async (c) => {
    await changeVariable(c.var, c.req.param('name'), { type: 'remove' });
    return c.json({ ok: true });
  })
  .get('/account/git', async (c) => c.json(await readGit(c.var)))
  .put('/account/git/author', json(gitAuthorSchema), async (c) => {
    await setGitAuthor(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  })
  .post('/account/git/tokens', json(gitTokenSchema), async (c) => {
    await setGitToken(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  })
  .delete('/account/git/tokens/:origin', async (c) => {
    await removeGitToken(c.var, c.req.param('origin'));
    return c.json({ ok: true });
  })
  .post('/account/shell', async (c) => c.json(await openHomeShell(c.var)))
  .get('/account/agents', query(signInQuerySchema), async (c) =>
    c.json(await listSignIns(c.var, c.req.valid('query').projectId)),
  )
  .post('/account/agents/terminal', json(signInSchema), async (c) =>
    c.json(await openSignInTerminal(c.var, c.req.valid('json').agent)),
  );
