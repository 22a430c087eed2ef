import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { Hono } from 'hono';
import { query, type SignedIn } from '../http/input';
import { countImported, deleteImported, importHistory } from './imports';
import { importQuerySchema } from './schemas';

export const historyRoutes = new Hono<SignedIn>()
  .get('/history', async (c) => c.json(await countImported(c.var)))
  // The body is the file itself.
  .post('/history', query(importQuerySchema), async (c) => {
    const file = (c.req.raw.body as ReadableStream | null) ?? Readable.from([]);
    return c.json(await importHistory(c.var, file, c.req.valid('query').name));
  })
  .delete('/history', async (c) => {
    await deleteImported(c.var);
    return c.json({ ok: true });
  });
