// Every page, route and command, on a new install and a large one. Run `npm run build` first, as root.
// EVENTS sets the large one's size (a million). SOAK_MINUTES runs a soak on it instead.
// ONLY picks some of: routes, pages, scrolling, commands.
import { type Browser, chromium } from '@playwright/test';
import { launchOptions } from '@/e2e/support/browser';
import { Client } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import { millisecondsOf, percentile, report } from './report';
import { timeConsoleCommands, timeStandaloneCommands } from './support/commands';
import { timePages, timeScrolling } from './support/pages';
import { timeEveryRoute } from './support/routes';
import { LARGE, seed } from './support/seed';
import { memoryMb, soak } from './support/soak';

const EVENTS = Number(process.env.EVENTS ?? LARGE.events);
const SOAK_MINUTES = Number(process.env.SOAK_MINUTES ?? 0);
/** The rest of the events are copies of these. */
const DISTINCT_EVENTS = 100_000;
const ROUNDS = 40;

const words = (text: string): string[] => text.split(/\s+/);
const PAGES = words(`inbox sessions sessions/:session sessions/:session?tab=activity sessions/:running?tab=changes
  sessions/:session?tab=guardrails projects projects?set-up=:project rule-health audit
  settings/guardrails settings/tool-approvals settings/network settings/people settings/agents settings/account`);
/** What the access table's requests leave out: whole pages, filters, deep cursors and the longest session. */
const READS = words(`sessions sessions?group=ended sessions?group=ended&state=stopped sessions?group=ended&cursor=:deep
  sessions?search=no-such-name sessions?projectId=:project sessions/:session sessions/:session/guardrails sessions/:session/screen
  sessions/:session/events sessions/:session/events?limit=500 sessions/:session/events?types=guardrail_blocked,guard_error
  inbox inbox?view=done inbox?view=done&cursor=:deep inbox?sessionId=:session inbox/count
  guardrails tool-approvals policy/revisions rule-health audit audit?action=person. audit?q=no-such-text`);
/** The soak makes the light reads too, since any route can leak. */
const SOAK_READS = READS.concat(
  words(`status me people invites tokens agents webhook projects projects/:project/set-up account/variables account/git
  policy/catalog sessions?group=running history audit/head`),
);
const MEMBER_READS = words('sessions sessions?group=ended inbox inbox?view=done inbox/count');

interface Install {
  name: string;
  app: TestConsole;
  member: Client;
  projectId: string;
  sessionId: string;
}

const wants = (part: string): boolean => process.env.ONLY?.includes(part) ?? true;

async function setUp(app: TestConsole, events: number): Promise<Install> {
  const member = await app.addPerson('Mia Member');
  if (events === 0) {
    const projectId = await app.addProject('shop');
    const session = await app.owner.launch({ projectId, prompt: 'cat .env' });
    await session.waitForState('idle');
    return { name: 'New install', app, member, projectId, sessionId: session.id };
  }
  const name = `${events.toLocaleString('en')} events`;
  const start = performance.now();
  const { projectIds, sessionIds } = await seed(app, { events, copies: Math.ceil(events / DISTINCT_EVENTS) });
  report(`${name}: seeding`, (performance.now() - start) / 1000, 's');
  return { name, app, member, projectId: projectIds[0] as string, sessionId: sessionIds.at(-1) as string };
}

function fill({ sessionId, projectId }: Install, path: string): string {
  const deep = `${Date.now() - (LARGE.days - 5) * 86_400_000}_0`;
  return path.replace(':session', sessionId).replace(':project', projectId).replace(':deep', deep);
}

async function timeReads(install: Install, who: Client, routes: string[], as = ''): Promise<void> {
  for (const route of routes) {
    const times: number[] = [];
    while (times.length < ROUNDS) times.push(await millisecondsOf(() => who.get(`/api/${fill(install, route)}`)));
    report(`${install.name}: GET /${route}${as}, p95`, percentile(times, 95), 'ms', { atMost: 50 });
  }
}

async function inBrowser(work: (browser: Browser) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(launchOptions);
  await work(browser).finally(() => browser.close());
}

async function timeEveryPage(install: Install, browser: Browser): Promise<void> {
  const { name, app, member, projectId } = install;
  // Seeded sessions have no checkout to show changes from.
  const running = await app.owner.launch({ projectId, prompt: 'echo work > notes.txt' });
  await running.waitForState('idle');
  const paths = new Map(PAGES.map((page) => [page, `/${fill(install, page).replace(':running', running.id)}`]));
  await timePages(name, browser, app.owner, paths);

  const invite = await app.owner.post('/api/invites', { role: 'member' });
  const reset = await app.owner.post(`/api/people/${member.id}/reset-link`);
  const signedOut = new Map([
    ['sign-in', '/sign-in'],
    ['invite', `/invite?token=${invite.token}`],
    ['reset-password', `/reset-password?token=${reset.token}`],
  ]);
  await timePages(`${name}, signed out`, browser, new Client(app.url), signedOut);
}

async function timeAll(install: Install, events: number): Promise<void> {
  const { name, app, member, sessionId } = install;
  if (wants('routes')) {
    await timeReads(install, app.owner, READS);
    await timeReads(install, member, MEMBER_READS, ' as a member');
  }
  if (wants('scrolling') && events > 0) {
    await inBrowser((browser) => timeScrolling(browser, app.owner, sessionId, Math.min(LARGE.longest, events / 2)));
  }
  if (wants('pages')) await inBrowser((browser) => timeEveryPage(install, browser));
  if (wants('routes')) await timeEveryRoute(name, app);
  report(`${name}: the console's memory, highest`, memoryMb(app, 'VmHWM'), 'MB', { atMost: 300 });
  if (!wants('commands')) return;
  if (events === 0) await timeStandaloneCommands(app.scratch);
  await timeConsoleCommands(name, app);
}

for (const events of SOAK_MINUTES ? [EVENTS] : new Set([0, EVENTS])) {
  const app = await TestConsole.start();
  try {
    const install = await setUp(app, events);
    const routes = SOAK_READS.map((route) => fill(install, route));
    await (SOAK_MINUTES ? soak(app, install.projectId, routes, SOAK_MINUTES) : timeAll(install, events));
  } finally {
    await app.remove();
  }
}
