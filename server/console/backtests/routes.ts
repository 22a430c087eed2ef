import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { findBacktest, startBacktest } from './backtests';
import { backtestSchema } from './schemas';

export const backtestRoutes = new Hono<SignedIn>()
  .post('/backtests', json(backtestSchema), async (c) => c.json(await startBacktest(c.var, c.req.valid('json'))))
  .get('/backtests/:id', (c) => c.json(findBacktest(c.var, c.req.param('id')).view))
  .post('/backtests/:id/cancel', (c) => {
    findBacktest(c.var, c.req.param('id')).cancel();
    return c.json({ ok: true });
  });
