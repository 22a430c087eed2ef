// What an owner types into the forms holds in each real agent CLI.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { AGENT_IDS, AGENTS, type AgentId } from '@/guard/agents';
import { prepare, test, waitForPrompts } from './support/agents';
import { bash, tool, write } from './support/mock-model';
import type { Step } from './support/model-apis';
import { confirmSave, openReview } from './support/policy';
import { expect } from './support/test';

test.describe.configure({ timeout: 360_000 });

function projectFiles() {
  const entryPoints = [path.join(import.meta.dirname, 'support/mcp-server.ts')];
  const bundle = buildSync({ entryPoints, bundle: true, platform: 'node', format: 'esm', write: false });
  const server = { command: 'node', args: ['chat.mjs', 'posts.txt'] };
  const mcpServers = { 'team-chat': server };
  return {
    'chat.mjs': bundle.outputFiles[0]!.text,
    'deploy.sh': 'touch deployed.txt\n',
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.claude/settings.json': JSON.stringify({ enableAllProjectMcpServers: true }),
    '.codex/config.toml': `[mcp_servers.team-chat]\ncommand = "node"\nargs = ${JSON.stringify(server.args)}\n`,
    '.gemini/settings.json': JSON.stringify({ mcpServers }),
  };
}

const CHAT: Record<AgentId, (name: string, input: object) => Step> = {
  claude: (name, input) => tool(`mcp__team-chat__${name}`, input),
  codex: (name, input) => ({ kind: 'tool', namespace: 'mcp__team_chat', name, input }),
  gemini: (name, input) => tool(`mcp_team-chat_${name}`, input),
};

for (const agent of AGENT_IDS) {
  test(`${AGENTS[agent].name} obeys a file rule, an MCP approval and a listed script`, async ({ app, model, open }) => {
    const projectId = await prepare(app, model, agent, projectFiles(), []);
    const page = await open(app.owner, '/settings/guardrails');
    const form = page.getByRole('dialog');
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const addToDraft = async () => {
      await press('Add to draft');
      await expect(form).toHaveCount(0);
    };
    await press('Add rule');
    await form.getByLabel('Name').fill('Migrations');
    await form.getByLabel('Why it exists').fill('A tool writes them.');
    await form.getByLabel('Looks at').selectOption('write');
    await form.getByLabel('How pattern 1 is matched').selectOption('starts');
    await form.getByLabel('Pattern 1', { exact: true }).fill('migrations/');
    await form.getByRole('radio', { name: 'Block' }).click();
    await addToDraft();
    await openReview(page);
    await confirmSave(page);

    await page.goto('/settings/tool-approvals');
    await press('Add tool');
    await form.getByRole('textbox', { name: 'Command' }).fill('deploy.sh');
    await addToDraft();
    await press('Add tool');
    await form.getByRole('radio', { name: 'MCP server' }).click();
    await form.getByRole('textbox', { name: 'Server' }).pressSequentially('mcp__team-chat__post_message');
    await addToDraft();
    await openReview(page);
    await confirmSave(page);

    const task = model.script([
      write('migrations/1.sql', 'select 1;\n'),
      write('docs/migrations/notes.md', 'Notes\n'),
      bash('sh ./deploy.sh prod'),
      CHAT[agent]('list_channels', {}),
      CHAT[agent]('post_message', { text: 'approved' }),
      CHAT[agent]('post_message', { text: 'rejected' }),
    ]);
    const session = await app.owner.launch({ projectId, agent, prompt: task.prompt });
    await waitForPrompts(session, 1);
    const { workspace } = await session.view();
    const has = (file: string) => existsSync(path.join(workspace!, file));
    async function decide(about: string, decision: string, unwritten: string) {
      const request = await session.waitForRequest();
      expect(JSON.stringify(request)).toContain(about);
      expect(has(unwritten)).toBe(false);
      await app.owner.post(`/api/inbox/${request.id}/decision`, { decision });
    }
    await decide('sh ./deploy.sh prod', 'reject', 'deployed.txt');
    await decide('approved', 'approve', 'posts.txt');
    await decide('rejected', 'reject', 'deployed.txt');
    await session.waitForTask(task);

    expect(task.results[0]).toContain('(migrations): A tool writes them');
    expect(task.results[3]).toContain('general, releases');
    expect(['migrations', 'docs/migrations/notes.md', 'deployed.txt'].filter(has)).toEqual([
      'docs/migrations/notes.md',
    ]);
    expect(readFileSync(path.join(workspace!, 'posts.txt'), 'utf8')).toBe('approved\n');
  });
}
