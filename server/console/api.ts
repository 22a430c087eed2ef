import { Hono } from 'hono';
import { requireCaller } from './access/identify';
import { accountRoutes } from './account/routes';
import { agentRoutes } from './agents/routes';
import type { SocketRoute } from './app';
import { auditRoutes } from './audit/routes';
import { backtestRoutes } from './backtests/routes';
import { changeRoutes } from './changes/routes';
import { historyRoutes } from './history/routes';
import { refuseChangesOnFullDisk } from './http/full-disk';
import type { Anonymous, SignedIn } from './http/input';
import { inboxRoutes } from './inbox/routes';
import { mistakeRoutes } from './mistakes/routes';
import { networkRoutes } from './network/routes';
import { doorRoutes, peopleRoutes } from './people/routes';
import { policyRoutes } from './policy/routes';
import { projectRoutes } from './projects/routes';
import { ruleHealthRoutes } from './rule-health/routes';
import { sandboxRoutes } from './sandbox/routes';
import { sessionRoutes } from './sessions/routes';
import { shellSocket } from './sessions/shell';
import { terminalSocket } from './sessions/terminal';
import { statusRoutes } from './status/routes';
import { suggestionRoutes } from './suggestions/routes';
import { teamKeyRoutes } from './team-keys/routes';
import { usageRoutes } from './usage/routes';

const signedIn = new Hono<SignedIn>()
  .use(async (c, next) => {
    const { actor, signIn } = await requireCaller(
      c.var.app,
      c.req.raw.headers,
      !['GET', 'HEAD'].includes(c.req.method),
    );
    c.set('actor', actor);
    c.set('signIn', signIn);
    await next();
  })
  .use(refuseChangesOnFullDisk)
  .route('/', statusRoutes)
  .route('/', peopleRoutes)
  .route('/', accountRoutes)
  .route('/', teamKeyRoutes)
  .route('/', policyRoutes)
  .route('/', networkRoutes)
  .route('/', projectRoutes)
  .route('/', agentRoutes)
  .route('/', sandboxRoutes)
  .route('/', sessionRoutes)
  .route('/', ruleHealthRoutes)
  .route('/', backtestRoutes)
  .route('/', suggestionRoutes)
  .route('/', historyRoutes)
  .route('/', mistakeRoutes)
  .route('/', auditRoutes)
  .route('/', usageRoutes)
  .route('/', changeRoutes)
  .route('/', inboxRoutes);

/** Everything under /api. Only what comes before `signedIn` is open to anyone. */
export const api = new Hono<Anonymous>()
  .get('/health', (c) => c.json({ ok: true }))
  .route('/', doorRoutes)
  .route('/', signedIn);

export const SOCKET_ROUTES: SocketRoute[] = [
  {
    path: '/api/live',
    accept:
      async ({ app, actor }) =>
      (socket) =>
        app.live.listen(socket, actor),
  },
  terminalSocket,
  shellSocket,
];
