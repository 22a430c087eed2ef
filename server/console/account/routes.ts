import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { variableValueSchema } from '../vault/schemas';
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
  });
