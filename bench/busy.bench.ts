// How long a call waits for its verdict while its own session runs a build. Run `npm run build` first, as root.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { TestConsole } from '@/e2e/support/console';
import { blockForbidden } from '@/e2e/support/main-job';
import { millisecondsOf, percentile, report } from './report';
import { shows, type } from './support/terminal';

const BURST_MS = 4000;

const app = await TestConsole.start();
try {
  await blockForbidden(app.owner);
  const projectId = await app.addProject();
  for (const processes of [0, 50, 500]) {
    const session = await app.owner.launch({ projectId });
    await session.waitForState('idle');
    const socket = app.owner.socket(`${session.path}/terminal`);
    await once(socket, 'message');
    // They all start to spin at once, when the pipe closes.
    const build = `perl -e 'pipe R, W; for (1..${processes}) { fork or do { close W; <R>; alarm 10; 1 while 1 } }'`;
    type(socket, `${build}; echo "building $?"\r`);
    await shows(socket, 'building 0');
    await setTimeout(500);

    const times: number[] = [];
    for (const end = performance.now() + BURST_MS; performance.now() < end; await setTimeout(100)) {
      type(socket, 'echo forbidden\r');
      times.push(await millisecondsOf(() => shows(socket, 'no-forbidden')));
    }
    await app.owner.post(`${session.path}/stop`);
    socket.close();
    const name = `From a typed line to its refusal, with ${processes} busy processes`;
    report(`${name}, median`, percentile(times, 50), 'ms', { atMost: 100 });
    report(`${name}, worst`, percentile(times, 100), 'ms');
  }
} finally {
  await app.remove();
}
