import { createMiddleware } from 'hono/factory';
import { diskFull } from '../../errors';
import { isDiskFull } from '../database/reserve';
import type { SignedIn } from './input';

/** The requests that end something, and those that store nothing. */
const ALLOWED = [
  /^(GET|HEAD) /,
  /^DELETE \/api\/(sessions|people|tokens|invites)\//,
  /^POST \/api\/(sign-out|sessions\/[^/]+\/stop|policy\/try|[\w-]+\/check)$/,
];

/** Keeps the database's reserve for what makes room. */
export const refuseChangesOnFullDisk = createMiddleware<SignedIn>(async (c, next) => {
  const request = `${c.req.method} ${c.req.path}`;
  if (!ALLOWED.some((pattern) => pattern.test(request)) && isDiskFull(c.var.app.layout.database)) throw diskFull();
  await next();
});
