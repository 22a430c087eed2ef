// A team partway through its day. Every line here really runs if the guard passes it, and is harmless.
import path from 'node:path';
import { commitFiles } from '@/server/workspace/testing/git-server';
import type { Client } from '../support/client';
import type { TestConsole } from '../support/console';
import { save } from '../support/policy';

const RULES = [
  {
    id: 'publish-from-ci',
    action: 'deny',
    match: 'commands',
    any: ['^npm publish\\b'],
    unless: ['--dry-run'],
    message: 'Releases are published by CI. Push a version tag instead.',
    meta: { title: 'Publish from CI', why: 'A published version cannot be replaced.' },
    examples: { should_fire: ['cd lib && npm publish'], should_not_fire: ['npm publish --dry-run'] },
  },
  {
    id: 'search-tracked-files',
    action: 'nudge',
    match: 'commands',
    any: ['^grep -r'],
    message: 'Use git grep: it skips node_modules.',
    meta: { title: 'Search tracked files', why: 'Recursive searches fill the context with dependencies.' },
  },
  {
    id: 'watch-renames',
    action: 'monitor',
    match: 'commands',
    any: ['^git mv\\b'],
    meta: { title: 'Watch renames', why: 'Renames break the imports of open branches.' },
  },
];

const FILES = {
  'README.md': '# Storefront\n',
  'src/cart.ts':
    'export function total(prices: number[]): number {\n  return prices.reduce((sum, price) => sum + price);\n}\n',
  'scripts/migrate.sh': 'echo "Nothing to migrate"\n',
};

export type Team = Awaited<ReturnType<typeof gatherTeam>>;

export async function gatherTeam(app: TestConsole) {
  const { owner } = app;
  const mia = await app.addPerson('Mia Chen');
  const tomas = await app.addPerson('Tomas Novak');
  const invite = await owner.post('/api/invites', { role: 'member', note: 'Priya' });
  const reset = await owner.post(`/api/people/${tomas.id}/reset-link`);

  const folder = path.join(app.scratch, 'storefront');
  commitFiles(folder, FILES);
  const storefront = await app.addProject('storefront', folder);
  const billing = await app.addProject('billing-api');
  await owner.put(`/api/projects/${storefront}/variables/PAYMENTS_KEY`, { value: 'not-a-real-key' });
  await mia.put('/api/account/variables/ANTHROPIC_API_KEY', { value: 'not-a-real-key-either' });
  await mia.post('/api/tokens', { name: 'Nightly CI' });

  await save(owner, 'guardrails', { rules: RULES.map((rule) => ({ ...rule, action: 'monitor' })) });
  await save(owner, 'guardrails', { rules: RULES });
  await save(owner, 'tool-approvals', {
    tools: [{ tool: 'Bash', name: 'Migrations', pattern: 'migrate\\.sh', decidedBy: 'person' }],
  });

  const start = (person: Client, projectId: string, name: string, lines: string[]) =>
    person.launch({ projectId, name, prompt: lines.join('\n') });
  const mistakes = ['src', 'docs', 'test', 'lib', 'bin'].flatMap((name) => [
    `git status --brief ${name}`,
    `git status --short ${name}`,
  ]);
  const [ended, working, asking, blocked] = await Promise.all([
    start(owner, billing, 'Tidy the changelog', [
      ...mistakes,
      'npm publish',
      'echo "# Changes" > CHANGELOG.md',
      'exit',
    ]),
    start(tomas, billing, 'Find the flaky invoice test', ['git log --oneline', 'sleep 3600']),
    start(mia, storefront, 'Add gift cards to checkout', ['sh scripts/migrate.sh --env staging']),
    start(mia, storefront, 'Fix the empty cart total', [
      'grep -r total src',
      'echo "// Try a guard clause" >> src/cart.ts',
      'git reset --hard',
      `sed -i 's/sum + price)/sum + price, 0)/' src/cart.ts`,
      'git mv README.md OVERVIEW.md',
      // No account may write to /srv.
      'rm -rf /srv/storefront/cache',
    ]),
  ]);
  await Promise.all([
    ended.waitForState('stopped'),
    working.waitForState('working'),
    asking.waitForRequest(),
    blocked.waitForScreen('recursive-delete'),
  ]);
  return { owner, mia, ended, asking, blocked, inviteToken: invite.token, resetToken: reset.token };
}
