// A hundred guarded shells under load, while someone types into another and searches the list.
// Run `npm run build` first, as root.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import type { WebSocket } from 'ws';
import { launchOptions, pageOf } from '@/e2e/support/browser';
import { eventually, type SessionHandle } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import { callHook } from '@/e2e/support/traffic';
import { millisecondsOf, percentile, report } from './report';
import { prepareAgent } from './support/agent';
import { shows, type } from './support/terminal';

const SESSIONS = 100;
const CALLS_PER_SECOND = 150;
const SECONDS = 30;
const WARM_CALLS = 3;
const LOAD = { sessions: SESSIONS, callsPerSecond: CALLS_PER_SECOND, seconds: SECONDS };
/** For every shell to start its script. */
const START_MS = 8000;

interface Viewer {
  session: SessionHandle;
  socket: WebSocket;
}

function privateMb(pid: number): number {
  const rollup = readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8');
  return [...rollup.matchAll(/^Private_\w+: +(\d+)/gm)].reduce((sum, [, kb]) => sum + Number(kb), 0) / 1024;
}

async function echoTimes(socket: WebSocket, keys: number): Promise<number[]> {
  const times: number[] = [];
  for (let key = 0; key < keys; key++) {
    times.push(
      await millisecondsOf(() => Promise.all([once(socket, 'message'), type(socket, key % 2 ? '\x7f' : 'x')])),
    );
    await setTimeout(80);
  }
  return times;
}

const app = await TestConsole.start({ env: { AGENT_GUARD_MAX_SESSIONS: String(SESSIONS + 1) } });
const browser = await chromium.launch(launchOptions);
try {
  const projectId = await app.addProject();
  const viewers: Viewer[] = [];
  const launches: number[] = [];
  for (let count = 0; count <= SESSIONS; count++) {
    const launch = async (): Promise<void> => {
      const session = await app.owner.launch({ projectId });
      const socket = app.owner.socket(`${session.path}/terminal`);
      viewers.push({ session, socket });
      await shows(socket, 'Guarded shell');
    };
    launches.push(await millisecondsOf(launch));
  }
  report("Launch to the shell's first output, existing account, p95", percentile(launches.slice(1), 95), 'ms', {
    atMost: 1000,
  });
  const typist = viewers.pop() as Viewer;
  const viewerAt = (index: number): Viewer => viewers[index % SESSIONS] as Viewer;
  report('Keystroke echo, quiet, p95', percentile(await echoTimes(typist.socket, 100), 95), 'ms', { atMost: 30 });

  const page = await pageOf(browser, app.owner);
  await page.goto('/sessions');
  // Playwright loads its own scripts into the page at their first use, which must not count as the first search.
  await page.getByRole('searchbox').waitFor();
  await page.waitForFunction(() => document.querySelector('main a[href^="/sessions/"]'));
  const usePage = async (): Promise<number[]> => {
    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      await setTimeout(SECONDS * 100);
      const { name } = await viewerAt(round).session.view();
      times.push(
        await millisecondsOf(async () => {
          await page.getByRole('searchbox').fill(name);
          await page.waitForFunction(() => document.querySelectorAll('main a[href^="/sessions/"]').length < 5);
        }),
      );
      await page.getByRole('searchbox').fill('');
    }
    return times;
  };
  // A keeper that has sat idle since its launch is slower at first, so that is measured apart from the steady load.
  const firsts: number[] = [];
  for (let turn = 0; turn < WARM_CALLS * SESSIONS; turn++) {
    firsts.push((await callHook(app, viewerAt(turn).session.id, `ls src/${turn} | head`)).ms);
  }
  report("Each keeper's first call, p99", percentile(firsts.slice(0, SESSIONS), 99), 'ms', { atMost: 50 });

  let made = firsts.length;
  for (const reportsResults of [false, true]) {
    const agents = await Promise.all(
      viewers.map(({ session }, index) => prepareAgent(app, session, { index, ...LOAD, reportsResults })),
    );
    const startAt = Date.now() + START_MS;
    for (const { socket } of viewers) type(socket, `bash agent.sh ${startAt}\r`);
    await setTimeout(startAt - Date.now());
    const [calls, echoes, searches] = await Promise.all([
      Promise.all(viewers.map(({ socket }) => shows(socket, 'Agent finished'))).then(() =>
        agents.flatMap((agent) => agent.calls()),
      ),
      echoTimes(typist.socket, SECONDS * 10),
      usePage(),
    ]);
    const load = `${SESSIONS} sessions, ${CALLS_PER_SECOND} calls a second${reportsResults ? ', results too' : ''}`;
    const times = calls.map(({ ms }) => ms);
    const seconds = (Math.max(...calls.map(({ at }) => at)) - startAt) / 1000;
    report(`${load}: calls really made`, calls.length / seconds, '/s');
    report(`${load}: calls not checked`, calls.filter(({ checked }) => !checked).length, '', { atMost: 0 });
    report(`${load}: hook, median`, percentile(times, 50), 'ms');
    report(`${load}: hook, p99`, percentile(times, 99), 'ms', { atMost: 50 });
    report(`${load}: keystroke echo, p95`, percentile(echoes, 95), 'ms', { atMost: 30 });
    report(`${load}: a search on the Sessions page, slowest`, Math.max(...searches), 'ms', { atMost: 1000 });

    const stored = async (): Promise<number> =>
      (await Promise.all(viewers.map(({ session }) => session.events('tool_call')))).flat().length;
    // Each shell's own line is a call too.
    made += calls.length + SESSIONS;
    await eventually('every event', async () => (await stored()) >= made, 20_000).catch(() => {});
    report(`${load}: events lost or doubled`, Math.abs(made - (await stored())), '', { atMost: 0 });
  }

  const keepers = await Promise.all(viewers.slice(0, 5).map(({ session }) => app.keeperPid(session.id)));
  report('Private memory of a keeper', Math.max(...keepers.map(privateMb)), 'MB', { atMost: 50 });
  // Plainer statements are judged without the parser.
  const sql = 'WITH gone AS (DELETE FROM carts WHERE id = 1 RETURNING id) SELECT count(*) FROM gone';
  await callHook(app, viewerAt(0).session.id, `psql shop -c '${sql}'`);
  report('Private memory of a keeper, with the SQL parser', privateMb(keepers[0] as number), 'MB', { atMost: 70 });
  for (const { socket } of [...viewers, typist]) socket.terminate();
} finally {
  await browser.close();
  await app.remove();
}
