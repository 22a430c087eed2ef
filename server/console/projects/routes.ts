import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { newVariableSchema, secrecySchema } from '../vault/schemas';
import { testProject, testRepository } from './access';
import { setLeaveOut } from './leave-out';
import { setLimits } from './limits';
import { addProject, listProjects, removeProject } from './projects';
import {
  leaveOutSchema,
  limitsChangeSchema,
  newFileSchema,
  newProjectSchema,
  remoteSchema,
  servicesSchema,
  setUpCommandSchema,
} from './schemas';
import { setServices } from './services';
import { changeProjectValue, readSetUp, setSetUpCommand } from './set-up';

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
  .put('/projects/:id/leave-out', json(leaveOutSchema), async (c) => {
    await setLeaveOut(c.var, c.req.param('id'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .put('/projects/:id/limits', json(limitsChangeSchema), async (c) => {
    await setLimits(c.var, c.req.param('id'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .put('/projects/:id/services', json(servicesSchema), async (c) => {
    await setServices(c.var, c.req.param('id'), c.req.valid('json'));
    return c.json({ ok: true });
  })
  .put('/projects/:id/variables/:name', json(newVariableSchema), async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'variable' }, { type: 'store', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .patch('/projects/:id/variables/:name', json(secrecySchema), async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'variable' }, { type: 'mark', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .delete('/projects/:id/variables/:name', async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'variable' }, { type: 'remove' });
    return c.json({ ok: true });
  })
  .put('/projects/:id/files/:name', json(newFileSchema), async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'file' }, { type: 'store', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .patch('/projects/:id/files/:name', json(secrecySchema), async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'file' }, { type: 'mark', ...c.req.valid('json') });
    return c.json({ ok: true });
  })
  .delete('/projects/:id/files/:name', async (c) => {
    await changeProjectValue(c.var, { ...c.req.param(), kind: 'file' }, { type: 'remove' });
    return c.json({ ok: true });
  });
