import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { inDatabase } from './support/database';
import { expect, test } from './support/test';

test('secrets are masked and refused, also once replaced, and plain settings are not', async ({ app }) => {
  const { owner } = app;
  const server = await startGitServer({ 'a.txt': 'one\n' });
  await owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
  const projectId = await app.addProject('shop', server.url);
  const project = `/api/projects/${projectId}`;
  const variables = {
    AWS_REGION: 'us-east-1',
    POSTGRES_PASSWORD: 'postgres',
    DB_PASS: "it's$a-pw",
    TARGET: 'acme-assets',
  };
  for (const [name, value] of Object.entries(variables)) await owner.put(`${project}/variables/${name}`, { value });
  await owner.put(`${project}/files/.pgpass`, { value: 'db:5432:shop:app:swordfish\n' });
  const mark = (name: string, secret: boolean) => owner.request('PATCH', `${project}/variables/${name}`, { secret });

  const prompt = [
    'echo swordfish | tee pg.txt',
    `bash -xc ': "$DB_PASS"' 2>&1 | tee trace.txt`,
    'echo "$AWS_REGION postgresql $TARGET" | tee plain.txt',
  ].join('\n');
  const session = await owner.launch({ projectId, prompt });
  await session.waitForScreen('us-east-1 postgresql [redacted]');
  await session.waitForState('idle');
  await mark('TARGET', false);
  await session.waitForScreen('us-east-1 postgresql acme-assets');

  await owner.put(`${project}/variables/DB_PASS`, { value: 'the-next-password' });
  await owner.request('DELETE', `${project}/files/.pgpass`);
  const refusal = async () => (await owner.request('POST', `${session.path}/push`, {})).body.error?.message;
  const run = async (command: string) => {
    await owner.post(`${session.path}/stop`);
    await owner.post(`${session.path}/resume`, { prompt: `${command}; echo ended $((6 * 7))` });
    await session.waitForScreen('ended 42');
  };
  expect(await refusal()).toContain('pg.txt holds a secret from an earlier value of the file .pgpass');
  const changes = JSON.stringify(await owner.get(`${session.path}/changes`));
  expect(changes).toContain('us-east-1 postgresql acme-assets');
  await run('cat pg.txt trace.txt; echo swordfish; rm pg.txt');
  const replies = await Promise.all(['/screen', '/events'].map((route) => owner.get(session.path + route)));
  expect(changes + JSON.stringify(replies)).not.toMatch(/swordfish|a-pw/);
  expect(await refusal()).toContain('trace.txt holds an earlier value of the variable DB_PASS');
  await run('rm trace.txt');
  expect(await refusal()).toBeUndefined();
  await server.close();
});

test('a plain setting is read and edited, and no value is replaced or shown by mistake', async ({ app, open }) => {
  const { owner } = app;
  const earlier = { AWS_REGION: 'us-east-1', DB_PASSWORD: 'postgres', WORD: 'sesame' };
  for (const [name, value] of Object.entries(earlier)) await owner.put(`/api/account/variables/${name}`, { value });
  // As version 0.2.0 stored them.
  inDatabase(app, (db) => db.prepare('UPDATE StoredValue SET secret = NULL').run());
  const listed = async () =>
    (await owner.get('/api/account/variables')).items.map(({ name, secret, value }) => [name, secret, value]);
  expect(await listed()).toEqual([
    ['AWS_REGION', false, 'us-east-1'],
    ['DB_PASSWORD', false, undefined],
    ['WORD', true, undefined],
  ]);

  const page = await open(owner, '/settings/account');
  const dialog = page.getByRole('dialog');
  const store = () => dialog.getByRole('button', { name: 'Store' }).click();
  await page.getByRole('button', { name: 'Add variable' }).click();
  await dialog.getByLabel('Name').fill('WORD');
  await dialog.getByLabel('Value').fill('another');
  await store();
  await expect(dialog).toContainText('There is already a variable WORD');
  await dialog.getByLabel('Name').fill('COLOUR');
  await dialog.getByLabel('Treat as').selectOption('plain');
  await store();

  await page.getByRole('button', { name: 'Make WORD a plain setting' }).click();
  await page.getByRole('button', { name: 'Make plain' }).click();
  await expect(page.getByText('sesame')).toBeVisible();

  await page.getByRole('button', { name: 'Edit AWS_REGION' }).click();
  await expect(dialog.getByLabel('Value')).toHaveValue('us-east-1');
  await dialog.getByLabel('Value').fill('eu-west-1');
  await store();
  await page.getByRole('button', { name: 'Edit WORD' }).click();
  await dialog.getByLabel('Value').fill('x9Kq2mZr7Lp4');
  await store();
  await page.getByRole('button', { name: 'Edit COLOUR' }).click();
  await owner.put('/api/account/variables/COLOUR', { value: 'meanwhile' });
  await store();
  await expect(dialog).toContainText('was changed meanwhile');
  expect(await listed()).toEqual([
    ['AWS_REGION', false, 'eu-west-1'],
    ['COLOUR', false, 'meanwhile'],
    ['DB_PASSWORD', false, undefined],
    ['WORD', true, undefined],
  ]);
});
