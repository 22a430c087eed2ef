import { Hono } from 'hono';
import { query, type SignedIn } from '../http/input';
import { readHealth } from './read';
import { healthQuerySchema } from './schemas';

export const ruleHealthRoutes = new Hono<SignedIn>().get('/rule-health', query(healthQuerySchema), async (c) =>
  c.json(await readHealth(c.var, c.req.valid('query').days)),
);
