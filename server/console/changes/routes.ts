import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { commitAndPush, readChanges, readPatch } from './changes';
import { readCheckpoint, restoreCheckpoint } from './checkpoints';
import { pushSchema } from './schemas';

export const changeRoutes = new Hono<SignedIn>()
  .get('/sessions/:id/changes', async (c) => c.json(await readChanges(c.var, c.req.param('id'))))
  .get('/sessions/:id/patch', async (c) => {
    const { name, patch } = await readPatch(c.var, c.req.param('id'));
    return c.body(patch, 200, {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename="${name}"`,
    });
  })
  .post('/sessions/:id/push', json(pushSchema), async (c) =>
    c.json(await commitAndPush(c.var, c.req.param('id'), c.req.valid('json').message)),
  )
  .get('/sessions/:id/checkpoints/:checkpoint', async (c) =>
    c.json(await readCheckpoint(c.var, c.req.param('id'), c.req.param('checkpoint'))),
  )
  .post('/sessions/:id/checkpoints/:checkpoint/restore', async (c) => {
    await restoreCheckpoint(c.var, c.req.param('id'), c.req.param('checkpoint'));
    return c.json({ ok: true });
  });
