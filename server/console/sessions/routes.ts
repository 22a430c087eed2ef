import { Hono } from 'hono';
import { json, query, type SignedIn } from '../http/input';
import { listPorts } from '../preview/ports';
import { deleteSession, listUnsavedWork } from './delete';
import { listEvents } from './events';
import { launchSession } from './launch';
import { listSessions } from './list';
import { readSession, readSnapshot } from './read';
import { resumeSession, startForShell } from './resume';
import { deleteQuerySchema, eventQuerySchema, newSessionSchema, resumeSchema, sessionQuerySchema } from './schemas';
import { readScreen } from './screen';
import { stopSession } from './stop';

export const sessionRoutes = new Hono<SignedIn>()
  .get('/sessions', query(sessionQuerySchema), async (c) => c.json(await listSessions(c.var, c.req.valid('query'))))
  .post('/sessions', json(newSessionSchema), async (c) => c.json(await launchSession(c.var, c.req.valid('json'))))
  .get('/sessions/:id', async (c) => c.json(await readSession(c.var, c.req.param('id'))))
  .get('/sessions/:id/events', query(eventQuerySchema), async (c) =>
    c.json(await listEvents(c.var, c.req.param('id'), c.req.valid('query'))),
  )
  .get('/sessions/:id/guardrails', async (c) =>
    c.body(await readSnapshot(c.var, c.req.param('id')), 200, { 'content-type': 'application/json' }),
  )
  .get('/sessions/:id/screen', async (c) => c.json(await readScreen(c.var, c.req.param('id'))))
  .get('/sessions/:id/ports', async (c) =>
    c.json(await listPorts(c.var, c.req.param('id'), c.req.header('host') ?? '')),
  )
  .post('/sessions/:id/shell', async (c) => {
    await startForShell(c.var, c.req.param('id'));
    return c.json({ ok: true });
  })
  .post('/sessions/:id/stop', async (c) => {
    await stopSession(c.var, c.req.param('id'));
    return c.json({ ok: true });
  })
  .post('/sessions/:id/resume', json(resumeSchema), async (c) => {
    await resumeSession(c.var, c.req.param('id'), c.req.valid('json').prompt);
    return c.json({ ok: true });
  })
  .get('/sessions/:id/unsaved', async (c) => c.json(await listUnsavedWork(c.var, c.req.param('id'))))
  .delete('/sessions/:id', query(deleteQuerySchema), async (c) => {
    await deleteSession(c.var, c.req.param('id'), c.req.valid('query'));
    return c.json({ ok: true });
  });
