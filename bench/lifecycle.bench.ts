// Rule health, backtests, imports and the audit log, on a large install. Give a number to change the count of events.
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { launchOptions, pageOf } from '@/e2e/support/browser';
import { eventually } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import type { ImportReport } from '@/server/console/history/schemas';
import { millisecondsOf, percentile, report } from './report';
import { LARGE, seed } from './support/seed';
import { sampleCall, seededRandom } from './support/traffic';

const events = Number(process.argv[2] ?? LARGE.events);
const TRANSCRIPT_MB = 500;

const app = await TestConsole.start();
const { owner } = app;
try {
  await seed(app, { events });
  await ruleHealth();
  await backtests();
  await audit();
  await importTranscript();
} finally {
  await app.remove();
}

async function timings(count: number, work: () => Promise<unknown>): Promise<number[]> {
  const samples: number[] = [];
  for (let run = 0; run < count; run++) samples.push(await millisecondsOf(work));
  return samples;
}

/** Times `work`, and the slowest of the other requests that are made meanwhile. */
async function alongside(name: string, work: () => Promise<unknown>, seconds?: number): Promise<void> {
  let isDone = false;
  const others: number[] = [];
  const asking = (async () => {
    while (!isDone) {
      others.push(await millisecondsOf(() => owner.get('/api/me')));
      await setTimeout(20);
    }
  })();
  const took = await millisecondsOf(work).finally(() => {
    isDone = true;
  });
  await asking;
  report(name, took / 1000, 's', seconds ? { atMost: seconds } : undefined);
  report('  other requests meanwhile, p95', percentile(others, 95), 'ms', { atMost: 100 });
  report('  the slowest of them', percentile(others, 100), 'ms', { atMost: 100 });
}

async function ruleHealth(): Promise<void> {
  const size = `${events.toLocaleString('en')} events, ${LARGE.rules} rules`;
  for (const days of [30, 90]) {
    const samples = await timings(20, () => owner.get(`/api/rule-health?days=${days}`));
    report(`Rule health's data for ${days} days, ${size}, p95`, percentile(samples, 95), 'ms', { atMost: 300 });
  }
  await alongside('Suggestions from 100,000 calls', () =>
    eventually('suggestions', async () => (await owner.get('/api/suggestions')).state === 'done', 120_000),
  );
  const browser = await chromium.launch(launchOptions);
  const page = await pageOf(browser, owner);
  const samples: number[] = [];
  for (let run = 0; run < 5; run++) {
    await page.goto('/projects', { waitUntil: 'networkidle' });
    samples.push(
      await page.evaluate(async () => {
        const start = performance.now();
        document.querySelector<HTMLElement>('a[href="/rule-health"]')?.click();
        while (!document.querySelector('ul[aria-label=Rules] li')) await new Promise(requestAnimationFrame);
        return performance.now() - start;
      }),
    );
  }
  await browser.close();
  report('Rule health opens, from the click to its rows, median', percentile(samples, 50), 'ms', { atMost: 300 });
}

async function backtests(): Promise<void> {
  const saved = await owner.get('/api/guardrails');
  const added = { id: 'added', action: 'deny', match: 'commands', any: ['^git commit'] };
  const drafts = {
    'a new rule': { ...saved, rules: [...saved.rules, added] },
    'both packs removed': { ...saved, extends: [] },
    'all 500 rules changed': { ...saved, rules: saved.rules.map((rule: object) => ({ ...rule, action: 'deny' })) },
  };
  for (const [name, guardrails] of Object.entries(drafts)) {
    const run = async (): Promise<void> => {
      const { id } = await owner.post('/api/backtests', { guardrails });
      const view = await eventually(
        'the backtest',
        async () => {
          const now = await owner.get(`/api/backtests/${id}`);
          return now.state !== 'running' && now;
        },
        120_000,
      );
      if (view.report?.calls !== 100_000)
        throw new Error(`The backtest ended as ${JSON.stringify(view).slice(0, 200)}`);
    };
    await alongside(`Backtest of 100,000 calls, ${name}`, run, 5);
  }
}

async function audit(): Promise<void> {
  const { entries } = await owner.get('/api/audit/head');
  const searches = await timings(20, () => owner.get('/api/audit?q=nowhere'));
  report('Audit search that finds nothing, p95', percentile(searches, 95), 'ms', { atMost: 50 });
  await alongside(`Verify, ${entries.toLocaleString('en')} entries`, async () => {
    if (!(await owner.get('/api/audit/verify')).intact) throw new Error('The chain is broken');
  });
  await alongside('Audit export', () => owner.get('/api/audit/export'));
}

function* transcript(): Generator<string> {
  const random = seededRandom();
  for (let [count, bytes] = [0, 0]; bytes < TRANSCRIPT_MB * 1e6; count++) {
    const { tool, input, error } = sampleCall(random, []);
    const id = `toolu_${count}`;
    const where = { sessionId: `session-${count >> 9}`, cwd: '/home/agent/project', timestamp: new Date(count * 1000) };
    const output = error ?? 'a line of output\n'.repeat(count % 1000 === 0 ? 300_000 : random() * 200);
    const blocks = [
      { type: 'tool_use', id, name: tool, input },
      { type: 'tool_result', tool_use_id: id, content: output, is_error: Boolean(error) },
    ];
    const lines = blocks.map((block) => `${JSON.stringify({ ...where, message: { content: [block] } })}\n`).join('');
    bytes += lines.length;
    yield lines;
  }
}

function memoryOf(pid: number | string | undefined, kind: 'VmHWM' | 'VmRSS'): number {
  try {
    return Number(new RegExp(`${kind}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
  } catch {
    // It has just ended.
    return 0;
  }
}

async function importTranscript(): Promise<void> {
  // A fresh console, so that its memory shows the import alone.
  await app.killConsole();
  await timings(20, () => owner.get('/api/me'));
  const pid = app.consolePid;
  const before = memoryOf(pid, 'VmRSS');
  const peaks = { child: 0, console: 0 };
  const watch = setInterval(() => {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
    peaks.child = Math.max(peaks.child, ...children.filter(Boolean).map((child) => memoryOf(child, 'VmHWM')));
    peaks.console = Math.max(peaks.console, memoryOf(pid, 'VmRSS'));
  }, 50);
  await alongside(`Import of a ${TRANSCRIPT_MB} MB transcript`, async () => {
    const upload = request(`${app.url}/api/history`, {
      method: 'POST',
      headers: { ...owner.headers, origin: app.url },
    });
    const reply = new Promise((resolve) => upload.once('response', (response) => resolve(json(response))));
    await pipeline(Readable.from(transcript()), upload);
    const result = (await reply) as ImportReport;
    if (!(result.added > 0 && result.added === result.calls)) throw new Error(JSON.stringify(result));
  }).finally(() => clearInterval(watch));
  report('  the importing process, at its peak', peaks.child, 'MB');
  report('  the console, at its peak', peaks.console, 'MB', { atMost: 300 });
  report("  that process and the console's growth together", peaks.child + peaks.console - before, 'MB', {
    atMost: 300,
  });
}
