import type { Browser, Page } from '@playwright/test';
import { pageOf } from '@/e2e/support/browser';
import type { Client } from '@/e2e/support/client';
import { percentile, report } from '../report';

const VISITS = 3;
/** Until the first API call, `pending` is undefined: the exported HTML can have a heading before any script has run. */
const COUNT_CALLS = `{
  const send = fetch;
  fetch = (url, options) => {
    if (!String(url).includes('/api/')) return send(url, options);
    window.pending = (window.pending ?? 0) + 1;
    return send(url, options).finally(() => window.pending--);
  };
}`;
/** Text that is only in each heavy library, and what that library draws. */
const HEAVY = [
  { code: 'xterm-helper-textarea', drawn: '.xterm' },
  { code: 'recharts-wrapper', drawn: '.recharts-wrapper' },
];
const FRAME_MS = 1000 / 60;
/** A fast turn of a mouse wheel. */
const PIXELS_A_FRAME = 60;

function usableAt(): number | false {
  const isShown = document.querySelector('h1') && !document.querySelector('[aria-label=Loading], [aria-busy=true]');
  return Reflect.get(window, 'pending') === 0 && isShown ? performance.now() : false;
}

/** From an empty cache until the page has its data and shows its heading. */
export async function timePages(
  name: string,
  browser: Browser,
  who: Client,
  paths: Map<string, string>,
): Promise<void> {
  let needless = 0;
  for (const [label, path] of paths) {
    const times: number[] = [];
    for (let visit = 1; visit <= VISITS; visit++) {
      const page = await pageOf(browser, who);
      await page.addInitScript(COUNT_CALLS);
      await page.goto(path, { waitUntil: 'commit' });
      times.push(Number(await (await page.waitForFunction(usableAt)).jsonValue()));
      if (visit === VISITS) needless += await needlessLibraries(page, who);
      await page.context().close();
    }
    report(`${name}: page /${label} usable, median`, percentile(times, 50), 'ms', { atMost: 1000 });
  }
  report(`${name}: terminal or charts loaded where not shown`, needless, 'times', { atMost: 0 });
}

async function needlessLibraries(page: Page, who: Client): Promise<number> {
  await page.waitForLoadState('networkidle');
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const paths = urls.map((url) => new URL(url).pathname).filter((path) => path.endsWith('.js'));
  const scripts: string[] = await Promise.all(paths.map(who.get));
  let needless = 0;
  for (const { code, drawn } of HEAVY) {
    if (!scripts.some((script) => script.includes(code))) continue;
    await page.waitForSelector(drawn, { state: 'attached', timeout: 5000 }).catch(() => needless++);
  }
  return needless;
}

/** Loads a session's whole Activity by scrolling, and times frames near its start and near its end. */
export async function timeScrolling(browser: Browser, who: Client, sessionId: string, events: number): Promise<void> {
  const page = await pageOf(browser, who);
  await page.goto(`/sessions/${sessionId}?tab=activity`);
  await page.locator('[data-index]').first().waitFor();
  await timeFrames(page, 'from the top');

  const start = performance.now();
  const jumpToEnd = (count: number): boolean => {
    scrollTo(0, document.documentElement.scrollHeight);
    return Number(document.querySelector<HTMLElement>('[data-index]:last-child')?.dataset.index) >= count;
  };
  await page.waitForFunction(jumpToEnd, events - 2000, { timeout: 600_000 });
  report('Activity: holding End until near the oldest event', (performance.now() - start) / 1000, 's');
  await timeFrames(page, `${events.toLocaleString('en')} events down`);
  await page.context().close();
}

/** Far enough to load older events on the way. */
async function timeFrames(page: Page, where: string): Promise<void> {
  const frames = await page.evaluate(async (pixels) => {
    const times: number[] = [];
    for (let last = await new Promise(requestAnimationFrame); times.length < 400; ) {
      scrollBy(0, pixels);
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  }, PIXELS_A_FRAME);
  report(`Activity, scrolling ${where}: frame, p95`, percentile(frames, 95), 'ms', { atMost: Math.ceil(FRAME_MS) });
  report(`Activity, scrolling ${where}: frame, slowest`, Math.max(...frames), 'ms', { atMost: 100 });
}
