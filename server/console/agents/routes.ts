import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { listAgents, startInstall } from './agents';
import { installSchema } from './schemas';

export const agentRoutes = new Hono<SignedIn>()
  .get('/agents', (c) => c.json(listAgents(c.var)))
  .post('/agents/:id/install', json(installSchema), (c) => {
    startInstall(c.var, c.req.param('id'), c.req.valid('json').version);
    return c.json({ ok: true }, 202);
  });
