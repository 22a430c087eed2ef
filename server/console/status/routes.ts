import { Hono } from 'hono';
import type { SignedIn } from '../http/input';
import { readStatus } from './status';

export const statusRoutes = new Hono<SignedIn>().get('/status', async (c) => c.json(await readStatus(c.var)));
