import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { newVariableSchema } from '../vault/schemas';
import { listTeamVariables, removeTeamVariable, storeTeamVariable } from './team-keys';

export const teamKeyRoutes = new Hono<SignedIn>()
  .get('/team/variables', async (c) => c.json(await listTeamVariables(c.var)))
  .put('/team/variables/:name', json(newVariableSchema), async (c) => {
    await storeTeamVariable(c.var, c.req.param('name'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .delete('/team/variables/:name', async (c) => {
    await removeTeamVariable(c.var, c.req.param('name'));
    return c.json({ ok: true });
  });
