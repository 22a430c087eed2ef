import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { addProject, listProjects, removeProject } from './projects';
import { newProjectSchema } from './schemas';

export const projectRoutes = new Hono<SignedIn>()
  .get('/projects', async (c) => c.json(await listProjects(c.var)))
  .post('/projects', json(newProjectSchema), async (c) => c.json(await addProject(c.var, c.req.valid('json'))))
  .delete('/projects/:id', async (c) => {
    await removeProject(c.var, c.req.param('id'));
    return c.json({ ok: true });
  });
