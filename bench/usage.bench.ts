// The Usage page after a year of ten million requests: 50 people, 20 projects and 4 models.
// Every day has its totals. Only the last three have their single requests, which is all that these questions read.
import { DAY_MS } from '@/common/analytics';
import { dayOf, USAGE_FIELDS } from '@/common/usage';
import { DIMENSIONS, SPLITS } from '@/server/console/usage/totals';
import { TestConsole } from '../e2e/support/console';
import { inDatabase } from '../e2e/support/database';
import { millisecondsOf, percentile, report } from './report';

const ROWS_A_DAY = 400;
const REQUESTS_A_ROW = 69;
const numbers = (count: number): string =>
  `WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < ${count})`;
const SUBJECT = `'person-' || (n % 50), 'project-' || ((n % 50 + n / 50 % 2) % 20), 'model-' || (n / 100 % 4)`;

function seed(app: TestConsole): void {
  inDatabase(app, (db) => {
    db.exec(`${numbers(365 * ROWS_A_DAY)} INSERT INTO UsageTotal (splitBy, day, ${DIMENSIONS}, ${USAGE_FIELDS})
      SELECT '${DIMENSIONS}', date('now', (n / ${ROWS_A_DAY} - 364) || ' days'), ${SUBJECT},
        ${REQUESTS_A_ROW}, 3e6, 2e6, 1e5, 5e4, 2.5, 0, 0 FROM numbers`);
    for (const split of SPLITS.slice(0, -1)) {
      const names = DIMENSIONS.map((dimension) => (split.includes(dimension) ? dimension : "''"));
      db.exec(`INSERT INTO UsageTotal (splitBy, day, ${DIMENSIONS}, ${USAGE_FIELDS})
        SELECT '${split}', day, ${names}, ${USAGE_FIELDS.map((field) => `SUM(${field})`)}
        FROM UsageTotal WHERE splitBy = '${DIMENSIONS}' GROUP BY ${['day', ...split]}`);
    }
    const perDay = ROWS_A_DAY * REQUESTS_A_ROW;
    db.exec(`${numbers(3 * perDay)} INSERT INTO ModelRequest (at, sessionId, ${DIMENSIONS},
        inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens, costUsd, incompleteRequests)
      SELECT strftime('%Y-%m-%dT%H:%M:%f+00:00', julianday('now') - 3 + n / ${perDay}.0), 'session-' || (n % 100),
        ${SUBJECT}, 40000, 30000, 1000, 700, 0.04, 0 FROM numbers`);
  });
}

const app = await TestConsole.start();
try {
  seed(app);
  report('Requests', (await app.owner.get('/api/usage')).requests, '', { atLeast: 10_000_000 });
  const daysAgo = (days: number): number => Date.now() - days * DAY_MS;
  const questions = {
    'The page, 30 days': `/usage/report?from=${dayOf(daysAgo(29))}`,
    'The page, a year': '/usage/report',
    'The page, a year of one person': '/usage/report?personId=person-7',
    'The page, a year of one project': '/usage/report?projectId=project-7',
    Budgets: '/budgets',
    'The total': '/usage',
    'The total of one session': '/usage?sessionId=session-7',
    'The total between two times': `/usage?from=${new Date(daysAgo(2)).toISOString()}&to=${new Date().toISOString()}`,
  };
  for (const [name, path] of Object.entries(questions)) {
    const times: number[] = [];
    for (let round = 0; round < 15; round++) times.push(await millisecondsOf(() => app.owner.get(`/api${path}`)));
    report(`${name}, median`, percentile(times, 50), 'ms', { atMost: 50 });
  }
} finally {
  await app.remove();
}
