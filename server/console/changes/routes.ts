import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { numberedPageQuerySchema } from '../http/schemas';
import { commitAndPush, readChanges, readPatch } from './changes';
import { listCheckpoints, readCheckpoint, restoreCheckpoint } from './checkpoints';
import { pushSchema, restoreSchema, untilSchema } from './schemas';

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
  .get('/sessions/:id/checkpoints', query(numberedPageQuerySchema), async (c) =>
    c.json(await listCheckpoints(c.var, c.req.param('id'), c.req.valid('query'))),
  )
  .get('/sessions/:id/checkpoints/:checkpoint', query(untilSchema), async (c) =>
    c.json(await readCheckpoint(c.var, c.req.param('id'), c.req.param('checkpoint'), c.req.valid('query').until)),
  )
  .post('/sessions/:id/checkpoints/:checkpoint/restore', json(restoreSchema), async (c) => {
    const restored = await restoreCheckpoint(c.var, c.req.param('id'), c.req.param('checkpoint'), c.req.valid('json'));
    return c.json({ ok: true, ...restored });
  });
