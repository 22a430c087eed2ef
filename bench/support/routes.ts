// Times each route and socket with the request that its row in the access table describes.
import { once } from 'node:events';
import { prepare } from '@/e2e/access/request';
import { ROUTES, type Row, SOCKETS } from '@/e2e/access/table';
import { buildWorld, type World } from '@/e2e/access/world';
import { Client } from '@/e2e/support/client';
import type { TestConsole } from '@/e2e/support/console';
import { api, SOCKET_ROUTES } from '@/server/console/api';
import { millisecondsOf, percentile, report, type Target } from '../report';

interface Kind {
  rounds: number;
  target?: Target;
}

const READ: Kind = { rounds: 40, target: { atMost: 50 } };
/** With so few rounds the p95 is the slowest, so it counts the first, which may be the only one to change anything. */
const WRITE: Kind = { rounds: 10, target: { atMost: 100 } };
const HEAVY: Kind = { rounds: 2, target: { atMost: 1000 } };

const all = (kind: Kind, routes: string): [string, Kind][] => routes.split(/,\s+/).map((route) => [route, kind]);
const EXCEPTIONS = new Map([
  // These hash a password, which is slow on purpose.
  ...all(HEAVY, 'POST /invites/accept, POST /reset-password, POST /sign-in, PUT /me/password'),
  // These writes wait for another process: a keeper, git, an account job or an import.
  ...all(
    HEAVY,
    `POST /sessions, POST /sessions/:id/stop, POST /sessions/:id/resume, DELETE /sessions/:id, POST /sessions/:id/push,
    POST /sessions/:id/checkpoints/:checkpoint/restore, DELETE /people/:id, POST /projects/access, POST /history`,
  ),
  // These run every rule's examples in a worker.
  ...all(HEAVY, 'PUT /guardrails, POST /guardrails/check, POST /mistakes/exception'),
  // These read the whole audit log, so they take as long as it is.
  ...all({ rounds: 1 }, 'GET /audit/verify, GET /audit/export'),
]);
const worksOnce = (route: string): boolean => /^DELETE |^POST \/projects$/.test(route);
/** These leave a job running, which would slow whatever is timed next. */
const startsJob = (route: string): boolean => /suggestions|backtests/.test(route);

/** It changes the install: its people, rules and Inbox. */
export async function timeEveryRoute(name: string, app: TestConsole): Promise<void> {
  const world = await buildWorldKeepingRules(app);
  const untimed = new Set([
    ...api.routes.filter(({ method }) => method !== 'ALL').map(({ method, path }) => `${method} ${path}`),
    ...SOCKET_ROUTES.map(({ path }) => path),
  ]);
  for (const path of Object.keys(SOCKETS)) {
    const times: number[] = [];
    while (times.length < READ.rounds) times.push(await timeOpening(world, path));
    report(`${name}: socket ${path} opens, p95`, percentile(times, 95), 'ms', READ.target);
    untimed.delete(path);
  }
  const rows = Object.entries(ROUTES).sort(([a], [b]) => Number(startsJob(a)) - Number(startsJob(b)));
  for (const [route, row] of rows) {
    const { rounds, target } = EXCEPTIONS.get(route) ?? (route.startsWith('GET') ? READ : WRITE);
    const times: number[] = [];
    while (times.length < (worksOnce(route) ? 1 : rounds)) times.push(await timeRequest(world, route, row));
    report(`${name}: ${route}${row.status ? ` (${row.status})` : ''}, p95`, percentile(times, 95), 'ms', target);
    untimed.delete(route);
    await stopSessions(app, world.session.id);
  }
  await stopSessions(app);
  report(`${name}: routes with no timing ${[...untimed].join(', ')}`, untimed.size, '', { atMost: 0 });
}

async function buildWorldKeepingRules(app: TestConsole): Promise<World> {
  const { rules } = await app.owner.get('/api/guardrails');
  const world = await buildWorld(app);
  const saved = await app.owner.get('/api/guardrails');
  await app.owner.put('/api/guardrails', { ...saved, rules: [...rules, ...saved.rules] });
  return world;
}

async function timeRequest(world: World, route: string, row: Row): Promise<number> {
  // An owner sees the most.
  const caller = row.who.find((each) => each === 'owner') ?? 'member';
  const { method, path, body } = await prepare(world, route, row);
  if (row.params) await world.settle();
  // A copy, so that a route which sets cookies does not change who the caller is.
  const client = new Client(world.app.url, { ...world.callers[caller].headers });
  const ms = await millisecondsOf(async () => {
    const reply = await client.request(method, path, body);
    if (reply.status !== (row.status ?? 200))
      throw new Error(`${route}: ${reply.status} ${JSON.stringify(reply.body)}`);
  });
  await row.after?.(world, caller);
  return ms;
}

/** A terminal is open once it has sent its screen. */
async function timeOpening({ app, session }: World, path: string): Promise<number> {
  const begun = performance.now();
  const socket = app.owner.socket(path.replace(':id', session.id));
  await once(socket, path.endsWith('/terminal') ? 'message' : 'open');
  const ms = performance.now() - begun;
  socket.terminate();
  return ms;
}

async function stopSessions({ owner }: TestConsole, except?: string): Promise<void> {
  for (const { id } of (await owner.get('/api/sessions?group=running')).items) {
    if (id !== except) await owner.post(`/api/sessions/${id}/stop`);
  }
}
