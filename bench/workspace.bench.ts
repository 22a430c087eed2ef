// Checkouts and Changes in a repository of 20,000 files, through a real install. Needs root.
import { randomBytes } from 'node:crypto';
import type { SessionHandle } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { millisecondsOf, report } from './report';

const FILES = 20_000;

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

  await session.type('sed -i 1d src/0/0/*; echo ready-$((1))\r');
  await session.waitForScreen('ready-1\n');
  report('Changes', await millisecondsOf(() => app.owner.get(`${session.path}/changes`)), 'ms');
  report('Commit and push', await millisecondsOf(() => app.owner.post(`${session.path}/push`)), 'ms');
} finally {
  await app.remove();
  await server.close();
}
