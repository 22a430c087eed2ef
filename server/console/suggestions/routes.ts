import { Hono } from 'hono';
import { json, type SignedIn } from '../http/input';
import { dismissalSchema } from './schemas';
import { readSuggestions, setDismissed } from './suggestions';

export const suggestionRoutes = new Hono<SignedIn>()
  .get('/suggestions', async (c) => c.json(await readSuggestions(c.var)))
  .put('/suggestions/dismissal', json(dismissalSchema), async (c) => {
    await setDismissed(c.var, c.req.valid('json'));
    return c.json({ ok: true });
  });
