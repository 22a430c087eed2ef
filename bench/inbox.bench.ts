// What a person waits for in the browser: a block to show, an approval to land, and long lists to scroll.
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { launchOptions, pageOf } from '../e2e/support/browser';
import { TestConsole } from '../e2e/support/console';
import { seedEvents, seedSessions } from '../e2e/support/history';
import { callHook } from '../e2e/support/traffic';
import { millisecondsOf, percentile, report } from './report';

const ROUNDS = { blocks: 40, approvals: 25 };
/** Between rounds, as each stands for an event that comes by itself. */
const QUIET_MS = 250;
const meta = { why: 'A benchmark.' };
const RULES = [
  { id: 'no-lava', action: 'block', any: ['lava'], message: 'Too hot.', meta },
  { id: 'deploys', action: 'ask', any: ['deploy'], message: 'Deploys need a yes.', meta },
];

const app = await TestConsole.start();
const browser = await chromium.launch(launchOptions);
try {
  await app.owner.put('/api/guardrails', { ...(await app.owner.get('/api/guardrails')), rules: RULES });
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  const page = await pageOf(browser, app.owner);
  // tsx names every function through a helper that pages lack.
  await page.addInitScript('globalThis.__name = (target) => target');

  await timeBlocks(page, session.id);
  await timeApprovals(page, session.id);

  seedEvents(app, session.id, 100_000);
  await timeList(page, `/sessions/${session.id}?tab=activity`, 'Activity, 100,000 events', '[data-event]');
  seedSessions(app, session.id, 'Working', 100);
  seedSessions(app, session.id, 'Ended', 10_000);
  await timeList(page, '/sessions', 'Sessions, 100 running and 10,000 ended', '[data-index]');
} finally {
  await browser.close();
  await app.remove();
}

/** From the start of the hook to the frame that draws its command. Page and hook share this machine's clock. */
async function timeBlocks(page: Page, sessionId: string): Promise<void> {
  await page.goto('/inbox', { waitUntil: 'networkidle' });
  const times: number[] = [];
  for (let round = 0; round < ROUNDS.blocks; round++) {
    const command = `echo lava ${round}.`;
    const watcher = await page.evaluateHandle(
      (text) => ({
        drawn: new Promise<number>((resolve) => {
          new MutationObserver((_, observer) => {
            if (!document.querySelector('main')?.textContent?.includes(text)) return;
            observer.disconnect();
            requestAnimationFrame(() => resolve(Date.now()));
          }).observe(document.body, { subtree: true, childList: true, characterData: true });
        }),
      }),
      command,
    );
    const begun = Date.now();
    const { code } = await callHook(app, sessionId, command);
    if (code !== 2) throw new Error('The call was not blocked.');
    times.push((await watcher.evaluate(({ drawn }) => drawn)) - begun);
    await setTimeout(QUIET_MS);
  }
  report('Block to visible in the Inbox, median', percentile(times, 50), 'ms');
  report('Block to visible in the Inbox, p95', percentile(times, 95), 'ms', { atMost: 250 });
}

async function timeApprovals(page: Page, sessionId: string): Promise<void> {
  await page.evaluate(() =>
    addEventListener('click', () => sessionStorage.setItem('clicked', `${Date.now()}`), { capture: true }),
  );
  const times: number[] = [];
  for (let round = 0; round < ROUNDS.approvals; round++) {
    const command = `echo deploy ${round}.`;
    const returned = callHook(app, sessionId, command).then((call) => ({ ...call, at: Date.now() }));
    await page.getByRole('article').filter({ hasText: command }).getByRole('button', { name: 'Approve once' }).click();
    const { code, stdout, at } = await returned;
    if (code !== 0 || stdout) throw new Error('The call was not released.');
    times.push(at - Number(await page.evaluate(() => sessionStorage.getItem('clicked'))));
  }
  report('Click on Approve to the hook returning, median', percentile(times, 50), 'ms');
  report('Click on Approve to the hook returning, p95', percentile(times, 95), 'ms', { atMost: 100 });
}

/** Loads the whole list, then scrolls it at about 7,000 pixels a second. */
async function timeList(page: Page, path: string, name: string, row: string): Promise<void> {
  const first = await millisecondsOf(async () => {
    await page.goto(path);
    await page.locator(row).first().waitFor({ state: 'attached' });
  });
  report(`${name}: first rows`, first, 'ms');

  const lastPage = page.waitForResponse(
    async (response) => response.url().includes('cursor=') && (await response.json()).next === null,
    { timeout: 600_000 },
  );
  const chase = await page.evaluate(() => window.setInterval(() => scrollTo(0, document.body.scrollHeight), 20));
  report(`${name}: to its end`, (await millisecondsOf(() => lastPage)) / 1000, 's');
  await page.evaluate((timer) => clearInterval(timer), chase);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const frames = await page.evaluate(async () => {
    const times: number[] = [];
    scrollTo(0, document.body.scrollHeight / 2);
    for (let last = await new Promise(requestAnimationFrame); times.length < 200; ) {
      scrollBy(0, 120);
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  });
  const { metrics } = await devtools.send('Performance.getMetrics');
  const busyMs = 1000 * (metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? Number.NaN);
  await devtools.detach();
  report(`${name}: page CPU per frame`, busyMs / frames.length, 'ms', { atMost: 16 });
  report(`${name}: scroll frame, median`, percentile(frames, 50), 'ms');
  report(`${name}: scroll frame, p95`, percentile(frames, 95), 'ms', { atMost: 34 });
}
