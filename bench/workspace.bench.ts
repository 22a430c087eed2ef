// Checkouts, checkpoints and Changes in a repository of 20,000 files, through a real install. Needs root.
import { randomBytes } from 'node:crypto';
import { eventually, type SessionHandle } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { millisecondsOf, percentile, report } from './report';

const FILES = 20_000;
const ROUNDS = 7;

const source = (): string => randomBytes(600).toString('hex').replace(/.{60}/g, '$&\n');
const files = Array.from({ length: FILES }, (_, n) => [`src/${n % 40}/${n % 500}/${n}.txt`, source()]);
const server = await startGitServer(Object.fromEntries(files));
server.git('repack', '-adq', '--window=0');
const app = await TestConsole.start();

async function launch(projectId: string): Promise<{ session: SessionHandle; ms: number; bytes: number }> {
  const [sent, begun] = [server.traffic.bytesSent, performance.now()];
  const session = await app.owner.launch({ projectId });
  await session.waitForState('idle');
  return { session, ms: performance.now() - begun, bytes: server.traffic.bytesSent - sent };
}

/** Changes 40 files, adds 20 and resets. `hook` is the time until the reset is released, with judging it. */
async function timeHook(session: SessionHandle, round: number): Promise<{ hook: number; checkpoint: string }> {
  await session.type(
    `sed -i 1d src/${round}/${round}/*; for n in $(seq 20); do echo $RANDOM > new-$n; done; echo ready-$((${round}))\r`,
  );
  await session.waitForScreen(`ready-${round}\n`);
  await session.waitForState('idle');
  const typed = Date.now();
  await session.type('git reset -q --hard\r');
  const saved = await eventually('a checkpoint', async () => (await session.events('checkpoint_saved'))[round]);
  await session.waitForState('idle');
  return { hook: Date.parse(saved.at) - typed, checkpoint: saved.checkpoint };
}

try {
  const projectId = await app.addProject('large', server.url);
  await app.owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
  const first = await launch(projectId);
  await app.owner.post(`${first.session.path}/stop`);
  const { session, ...second } = await launch(projectId);
  report('First session on 20,000 files: ready', first.ms, 'ms');
  report('First session: fetched from the remote', first.bytes / 1000, 'kB');
  report('Second session: ready', second.ms, 'ms');
  report('Second session: fetched from the remote', second.bytes / 1000, 'kB', { atMost: 5 });

  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await timeHook(session, round));
  const saves = (await session.events('checkpoint_saved')).map(({ durationMs }) => durationMs ?? Number.NaN);
  report('Checkpoint of 60 changes in 20,000 files, median', percentile(saves, 50), 'ms', { atMost: 500 });
  report('The first one, right after launch', saves[0] ?? Number.NaN, 'ms');
  report(
    'From the command to its release, with judging it, median',
    percentile(
      rounds.map(({ hook }) => hook),
      50,
    ),
    'ms',
  );

  const restore = `${session.path}/checkpoints/${rounds[0]?.checkpoint}/restore`;
  report('Restore', await millisecondsOf(() => app.owner.post(restore)), 'ms');
  report('Changes', await millisecondsOf(() => app.owner.get(`${session.path}/changes`)), 'ms');
  report('Commit and push', await millisecondsOf(() => app.owner.post(`${session.path}/push`)), 'ms');
} finally {
  await app.remove();
  await server.close();
}
