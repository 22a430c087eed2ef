import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { numberedPageQuerySchema } from '../http/schemas';
import { seenSchema } from './schemas';
import { listSeenHosts } from './seen';
import { listSessionHosts } from './session-hosts';

export const networkRoutes = new Hono<SignedIn>()
  .get('/sessions/:id/hosts', query(numberedPageQuerySchema), async (c) =>
    c.json(await listSessionHosts(c.var, c.req.param('id'), c.req.valid('query'))),
  )
  .post('/network/seen', json(seenSchema), async (c) =>
    c.json({ items: await listSeenHosts(c.var, c.req.valid('json')), next: null }),
  );
