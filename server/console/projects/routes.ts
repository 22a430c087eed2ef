import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { variableValueSchema } from '../vault/schemas';
import { testProject, testRepository } from './access';
import { addProject, listProjects, removeProject } from './projects';
import { fileContentSchema, newProjectSchema, remoteSchema, setUpCommandSchema } from './schemas';
import { readSetUp, removeProjectValue, setProjectValue, setSetUpCommand } from './set-up';

export const projectRoutes = new Hono<SignedIn>()
  .get('/projects', async (c) => c.json(await listProjects(c.var)))
  .post('/projects', json(newProjectSchema), async (c) => c.json(await addProject(c.var, c.req.valid('json'))))
  .post('/projects/access', json(remoteSchema), async (c) =>
    c.json(await testRepository(c.var, c.req.valid('json').repository)),
  )
  .delete('/projects/:id', async (c) => {
    await removeProject(c.var, c.req.param('id'));
    return c.json({ ok: true });
  })
  .get('/projects/:id/access', async (c) => c.json(await testProject(c.var, c.req.param('id'))))
  .get('/projects/:id/set-up', async (c) => c.json(await readSetUp(c.var, c.req.param('id'))))
  .put('/projects/:id/set-up', json(setUpCommandSchema), async (c) => {
    await setSetUpCommand(c.var, c.req.param('id'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .put('/projects/:id/variables/:name', json(variableValueSchema), async (c) => {
    await setProjectValue(c.var, { ...c.req.param(), kind: 'variable' }, c.req.valid('json').value);
    return c.json({ ok: true });
  })
  .delete('/projects/:id/variables/:name', async (c) => {
    await removeProjectValue(c.var, { ...c.req.param(), kind: 'variable' });
    return c.json({ ok: true });
  })
  .put('/projects/:id/files/:name', json(fileContentSchema), async (c) => {
    await setProjectValue(c.var, { ...c.req.param(), kind: 'file' }, c.req.valid('json').value);
    return c.json({ ok: true });
  })
  .delete('/projects/:id/files/:name', async (c) => {
    await removeProjectValue(c.var, { ...c.req.param(), kind: 'file' });
    return c.json({ ok: true });
  });
