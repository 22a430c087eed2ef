// A session's gateway beside sandbox-runtime's proxy, against one server in a network with no route out.
// Contestants take turns, so that all meet the same machine. Run `npm run build` first, as root.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { runLine } from '@/e2e/drills/drill';
import { ROOT, TestConsole } from '@/e2e/support/console';
import { OfflineNetwork } from '@/e2e/support/offline-network';
import { ensureSystemPackages } from '@/scripts/bootstrap/system';
import { percentile, report } from './report';
import { prepareAgent } from './support/agent';

const HOST = 'registry.npmjs.org';
const MEGABYTE = Buffer.alloc(1e6);
const ROUNDS = 3;
/** Each small request has a connection of its own. */
const SCRIPT = `
curl -sf -o /dev/null -w '%{speed_download}\\n' http://${HOST}/500
curl -sf -o /dev/null -w '%{time_total}\\n' -H 'Connection: close' 'http://${HOST}/0?[1-200]'`;

await ensureSystemPackages({ socat: 'socat', rg: 'ripgrep' });
const network = await OfflineNetwork.start();
const server = createServer(({ url = '' }, response) => {
  const megabytes = Number.parseInt(url.slice(1), 10);
  response.setHeader('content-length', megabytes * MEGABYTE.length);
  Readable.from(Array(megabytes).fill(MEGABYTE)).pipe(response);
});
await network.listen(server, '203.0.113.1', 80, [HOST]);
const app = await TestConsole.start({ network });

try {
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  const workspace = (await session.view()).workspace as string;
  const script = path.join(app.scratch, 'measure.sh');
  for (const file of [script, path.join(workspace, 'measure.sh')]) writeFileSync(file, SCRIPT);
  const settings = path.join(app.scratch, 'srt.json');
  const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] };
  writeFileSync(settings, JSON.stringify({ network: { allowedDomains: [HOST], deniedDomains: [] }, filesystem }));

  const inNetwork = async (...command: string[]): Promise<string> => {
    const [program = '', ...args] = [...network.enter, 'env', `--chdir=${app.scratch}`, ...command];
    const env = { PATH: process.env.PATH, HOME: app.scratch } as unknown as NodeJS.ProcessEnv;
    return (await promisify(execFile)(program, args, { env })).stdout;
  };
  const srt = path.join(ROOT, 'e2e/agents/node_modules/@anthropic-ai/sandbox-runtime/dist/cli.js');
  const contestants = [
    { name: 'direct', run: () => inNetwork('sh', script) },
    { name: 'sandbox-runtime', run: () => inNetwork(process.execPath, srt, '--settings', settings, 'sh', script) },
    {
      name: 'gateway',
      async run() {
        await runLine(session, 'sh measure.sh > figures');
        return readFileSync(path.join(workspace, 'figures'), 'utf8');
      },
    },
  ].map((contestant) => ({ ...contestant, speeds: [] as number[], latencies: [] as number[] }));

  for (let round = 0; round < ROUNDS; round++) {
    for (const { name, run, speeds, latencies } of contestants) {
      const [speed, ...seconds] = (await run()).trim().split('\n').map(Number);
      if (!speed || seconds.length !== 200) throw new Error(`${name} did not finish its requests`);
      speeds.push(speed / 1e6);
      latencies.push(...seconds.map((each) => each * 1000));
    }
  }
  const [, peer, ours] = contestants.map(({ name, speeds, latencies }) => {
    const medians = { speed: percentile(speeds, 50), latency: percentile(latencies, 50) };
    report(`${name}: a download of 500 MB`, medians.speed, 'MB/s');
    report(`${name}: a small request on a new connection, median`, medians.latency, 'ms');
    return medians;
  });
  report("Throughput over sandbox-runtime's", Number(ours?.speed) / Number(peer?.speed), 'x', { atLeast: 3 });
  report("Latency over sandbox-runtime's", Number(ours?.latency) / Number(peer?.latency), 'x', { atMost: 1 });

  const share = { index: 0, sessions: 1, callsPerSecond: 25, seconds: 8, reportsResults: true };
  const agent = await prepareAgent(app, session, share);
  const hookP99 = async (background: string): Promise<number> => {
    const [program] = background.split(' ');
    await runLine(session, `${background} >/dev/null & echo $! > /tmp/pid`);
    // Not typed into the guarded shell, whose commands run only when the processor is idle. A CLI's hooks do not.
    await promisify(execFile)('bash', ['agent.sh', String(Date.now() + 1000)], { cwd: workspace });
    await session.type(`kill $(cat /tmp/pid) && echo Ended ${program}\r`);
    await session.waitForScreen(new RegExp(`^Ended ${program}`, 'm'));
    await session.waitForState('idle');
    return percentile(
      agent.calls().map(({ ms }) => ms),
      99,
    );
  };
  report('The hook with no download, p99', await hookP99('sleep 100'), 'ms');
  const download = `curl -sf -o /dev/null http://${HOST}/100000`;
  report('The hook during a download, p99', await hookP99(download), 'ms', { atMost: 25 });
} finally {
  await app.remove();
  network.close();
}
