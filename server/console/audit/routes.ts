import { Readable } from 'node:stream';
import { Hono } from 'hono';
import { query, type SignedIn } from '../http/input';
import { exportAudit, listAudit, readHead, verifyAudit } from './read';
import { auditFilterSchema, auditQuerySchema } from './schemas';

export const auditRoutes = new Hono<SignedIn>()
  .get('/audit', query(auditQuerySchema), async (c) => c.json(await listAudit(c.var, c.req.valid('query'))))
  .get('/audit/head', async (c) => c.json(await readHead(c.var)))
  .get('/audit/verify', async (c) => c.json(await verifyAudit(c.var, c.req.raw.signal)))
  .get('/audit/export', query(auditFilterSchema), (c) => {
    const lines = Readable.from(exportAudit(c.var, c.req.valid('query')));
    return c.body(Readable.toWeb(lines) as ReadableStream, 200, {
      'content-type': 'application/x-ndjson; charset=utf-8',
      'content-disposition': 'attachment; filename="agent-guard-audit.jsonl"',
    });
  });
