import { test } from './support/agents';
import { bash, MOCK_KEY } from './support/mock-model';
import { expect } from './support/test';

test("an owner stores a key once, and a member's agent works with it until she has a login", async ({
  app,
  model,
  open,
}) => {
  await app.provideAgent('claude');
  const projectId = await app.addProject();
  const mia = await app.addPerson('Mia Chen');
  const hers = await open(mia, '/projects');
  await hers.getByRole('link', { name: 'New session in demo' }).click();
  await expect(hers.getByRole('dialog')).toContainText('You are not signed in to Claude Code');

  const settings = await open(app.owner, '/settings/model-keys');
  const store = async (name: string, value: string) => {
    await settings.getByRole('button', { name: 'Add key' }).click();
    await settings.getByLabel('Kind').selectOption(name);
    await settings.getByLabel('Value').fill(value);
    await settings.getByRole('button', { name: 'Store' }).dblclick();
  };
  await store('ANTHROPIC_BASE_URL', 'models.example.com');
  await expect(settings.getByRole('dialog')).toContainText('Must be an http or https address');
  await settings.getByLabel('Value').fill(model.url);
  await settings.getByLabel('Value').press('Enter');
  await store('ANTHROPIC_API_KEY', MOCK_KEY);
  await expect(settings.getByRole('button', { name: 'Replace ANTHROPIC_API_KEY' })).toBeVisible();
  await expect(settings.getByText(model.url)).toBeVisible();
  await app.owner.put('/api/team/variables/GEMINI_API_KEY', { value: 'plain', secret: false });
  expect(JSON.stringify(await app.owner.get('/api/team/variables'))).not.toMatch(new RegExp(`${MOCK_KEY}|plain`));
  expect((await app.owner.request('PUT', '/api/team/variables/NPM_TOKEN', { value: 'x' })).status).toBe(400);

  await expect(hers.getByRole('dialog')).toContainText('This session will use the team’s key');
  const task = model.script([bash('touch done.txt')]);
  const session = await mia.launch({ projectId, agent: 'claude', prompt: task.prompt });
  await session.waitForTask(task);
  await hers.goto(`/sessions/${session.id}`);
  await expect(hers.getByText('team’s key')).toBeVisible();
  await mia.put('/api/account/variables/ANTHROPIC_API_KEY', { value: MOCK_KEY });
  await expect(hers.getByText('own key')).toBeVisible();
  await mia.request('DELETE', '/api/account/variables/ANTHROPIC_API_KEY');

  await mia.put('/api/account/variables/CLAUDE_CODE_OAUTH_TOKEN', { value: 'a-subscription-token' });
  await mia.put('/api/account/variables/ANTHROPIC_BASE_URL', { value: model.url });
  await mia.post(`${session.path}/stop`);
  await mia.post(`${session.path}/resume`);
  await expect(hers.getByText('not metered')).toBeVisible();
  expect((await mia.get('/api/account/agents')).items[0]).toMatchObject({
    id: 'claude',
    signedIn: true,
    keyOwner: null,
  });
});
