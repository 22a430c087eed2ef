import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { acknowledge, acknowledgeAll, countNotices } from './acknowledge';
import { allowDenied } from './allow';
import { decide } from './decide';
import { countOpen, listInbox, readItem } from './items';
import {
  acknowledgeAllSchema,
  allowSchema,
  decisionSchema,
  inboxQuerySchema,
  webhookReplacesSchema,
  webhookSchema,
} from './schemas';
import { readWebhook, setWebhook, testWebhook } from './webhook/settings';

export const inboxRoutes = new Hono<SignedIn>()
  .get('/inbox', query(inboxQuerySchema), async (c) => c.json(await listInbox(c.var, c.req.valid('query'))))
  .get('/inbox/count', async (c) => c.json(await countOpen(c.var)))
  .get('/inbox/notices', async (c) => c.json(await countNotices(c.var)))
  .get('/inbox/:id', async (c) => c.json(await readItem(c.var, c.req.param('id'))))
  .post('/inbox/acknowledge', json(acknowledgeAllSchema), async (c) => {
    await acknowledgeAll(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  })
  .post('/inbox/:id/acknowledge', async (c) => {
    await acknowledge(c.var, c.req.param('id'));
    return c.json({ ok: true });
  })
  .post('/inbox/:id/decision', json(decisionSchema), async (c) => {
    await decide(c.var, c.req.param('id'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .post('/inbox/:id/allow', json(allowSchema), async (c) => {
    await allowDenied(c.var, c.req.param('id'), c.req.valid('json').fingerprint);
    return c.json({ ok: true });
  })
  .get('/webhook', async (c) => c.json(await readWebhook(c.var)))
  .put('/webhook', json(webhookSchema), async (c) => {
    await setWebhook(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  })
  .delete('/webhook', query(webhookReplacesSchema), async (c) => {
    await setWebhook(c.var, c.req.valid('query'));
    return c.json({ ok: true });
  })
  .post('/webhook/test', async (c) => c.json(await testWebhook(c.var)));
