import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import { query, type SignedIn } from '../http/input';
import { countImported, deleteImported, importHistory } from './imports';
import { importQuerySchema } from './schemas';

export const historyRoutes = new Hono<SignedIn & { Bindings: HttpBindings }>()
  .get('/history', async (c) => c.json(await countImported(c.var)))
  // The body is the file itself. Read as a web stream, it would pile up in memory.
  .post('/history', query(importQuerySchema), async (c) =>
    c.json(await importHistory(c.var, c.env.incoming, c.req.valid('query').name)),
  )
  .delete('/history', async (c) => {
    await deleteImported(c.var);
    return c.json({ ok: true });
  });
