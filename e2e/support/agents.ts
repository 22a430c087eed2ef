// For tests that launch the real agent CLIs against the scripted model.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { AgentId } from '@/guard/agents';
import type { SessionHandle } from './client';
import type { TestConsole } from './console';
import { type MockModel, startMockModel } from './mock-model';
import { test as base, expect } from './test';

export const test = base.extend<{ model: MockModel }>({
  model: async ({ app: _ }, use) => {
    const model = await startMockModel();
    await use(model);
    await model.close();
  },
});

export const RULES = ['nudge', 'ask', 'deny', 'block'].map((action) => ({
  id: `${action}-rule`,
  action,
  any: [`${action}-\\w+\\.txt`],
  message: `Advice on ${action}.`,
  meta: { why: 'The contract test needs one rule for each action.' },
}));

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** Installs the CLI, signs the owner in to the model, saves the rules and adds a project of these files. */
export async function prepare(
  app: TestConsole,
  model: MockModel,
  agent: AgentId,
  files: Record<string, string>,
  rules: object[] = RULES,
) {
  await app.provideAgent(agent);
  for (const [name, value] of Object.entries({ ...model.variables(agent), DEPLOY_TOKEN: 'a-stored-value' })) {
    await app.owner.put(`/api/account/variables/${name}`, { value });
  }
  await app.owner.put('/api/guardrails', { ...(await app.owner.get('/api/guardrails')), rules });
  const repository = path.join(app.scratch, 'repository');
  writeFiles(repository, files);
  const commit = 'git init -q && git add -Af && git -c user.name=T -c user.email=t@example.com commit -qm Start';
  execFileSync('sh', ['-c', commit], { cwd: repository });
  return app.addProject('demo', repository);
}

/** On a busy machine Gemini CLI alone can take a minute to start. */
export async function waitForPrompts(session: SessionHandle, count: number) {
  await expect.poll(() => session.events('prompt'), { timeout: 150_000 }).toHaveLength(count);
}

/** Enter is repeated, because Codex and Gemini CLI take one that follows a paste at once for a new line. */
export async function paste(session: SessionHandle, model: MockModel, prompt: string) {
  await session.type(`\x1b[200~${prompt}\x1b[201~`);
  await session.waitForScreen(prompt);
  await expect(async () => {
    await session.type('\r');
    await expect.poll(() => model.requests.some(({ body }) => body.includes(prompt)), { timeout: 5000 }).toBe(true);
  }).toPass();
}

export async function filesOf(session: SessionHandle) {
  return readdirSync((await session.view()).workspace!).filter((name) => name.endsWith('.txt'));
}
