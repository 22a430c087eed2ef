import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { dispute, proposeException, proposeRule } from './mistakes';
import { callRefSchema, disputeSchema, exceptionSchema } from './schemas';

export const mistakeRoutes = new Hono<SignedIn>()
  .post('/mistakes/exception', json(exceptionSchema), async (c) =>
    c.json(await proposeException(c.var, c.req.valid('json'))),
  )
  .post('/mistakes/rule', json(callRefSchema), async (c) => c.json(await proposeRule(c.var, c.req.valid('json'))))
  .post('/mistakes/dispute', json(disputeSchema), async (c) => {
    await dispute(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  });
