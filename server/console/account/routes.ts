import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { variableValueSchema } from '../vault/schemas';
import { listSignIns, openSignInTerminal } from './agent-sign-ins';
import { readGit, removeGitToken, setGitAuthor, setGitToken } from './git';
import { gitAuthorSchema, gitTokenSchema, signInQuerySchema, signInSchema } from './schemas';
import { listVariables, removeVariable, setVariable } from './variables';

export const accountRoutes = new Hono<SignedIn>()
  .get('/account/variables', async (c) => c.json(await listVariables(c.var)))
  .put('/account/variables/:name', json(variableValueSchema), async (c) => {
    await setVariable(c.var, c.req.param('name'), c.req.valid('json').value);
    return c.json({ ok: true });
  })
  .delete('/account/variables/:name', async (c) => {
    await removeVariable(c.var, c.req.param('name'));
    return c.json({ ok: true });
  })
  .get('/account/git', async (c) => c.json(await readGit(c.var)))
  .put('/account/git/author', json(gitAuthorSchema), async (c) => {
    await setGitAuthor(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  })
  .post('/account/git/tokens', json(gitTokenSchema), async (c) => {
    const { server, token } = c.req.valid('json');
    await setGitToken(c.var, server, token);
    return c.json({ ok: true });
  })
  .delete('/account/git/tokens/:origin', async (c) => {
    await removeGitToken(c.var, c.req.param('origin'));
    return c.json({ ok: true });
  })
  .get('/account/agents', query(signInQuerySchema), async (c) =>
    c.json(await listSignIns(c.var, c.req.valid('query').projectId)),
  )
  .post('/account/agents/terminal', json(signInSchema), async (c) =>
    c.json(await openSignInTerminal(c.var, c.req.valid('json').agent)),
  );
