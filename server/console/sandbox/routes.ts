import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { sandboxSettingsSchema } from './schemas';
import { readSandboxSettings, requireSandbox } from './settings';

export const sandboxRoutes = new Hono<SignedIn>()
  .get('/sandbox', async (c) => c.json(await readSandboxSettings(c.var)))
  .put('/sandbox', json(sandboxSettingsSchema), async (c) => {
    await requireSandbox(c.var, c.req.valid('json').required);
    return c.json(await readSandboxSettings(c.var));
  });
