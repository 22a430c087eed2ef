// `agent-guard install` with no console, then each real CLI in a terminal, as a person would first start it.
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from '@playwright/test';
import { AGENT_IDS, AGENTS, type AgentId } from '@/guard/agents';
import { typeFirstPrompt } from '@/server/keeper/first-prompt';
import { Terminal } from '@/server/keeper/terminal';
import { asUser, ROOT_ENVIRONMENT } from '@/server/protocol/drop';
import { killProcesses, ownedBy } from '@/server/supervisor/processes';
import { ROOT } from './support/console';
import { bash, MOCK_KEY, type MockModel, startMockModel } from './support/mock-model';

const ACTIONS = ['nudge', 'deny', 'block', 'ask'];
const BYPASS = {
  claude: ['--dangerously-skip-permissions', '--settings={"skipDangerousModePermissionPrompt":true}'],
  codex: ['--dangerously-bypass-approvals-and-sandbox', '--no-daemon'],
  gemini: ['--yolo'],
};
/** The dialogs that `install` tells the person to expect, and the keys that answer them. */
const DIALOGS: Record<AgentId, [RegExp, string][]> = {
  claude: [],
  codex: [
    [/1\. Trust/, '\r'],
    [/› 1\. Review hooks/, '2'],
    [/› 2\. Trust all/, '\r'],
  ],
  gemini: [[/1\. Trust folder/, '\r']],
};

const account = `ag-test-${process.pid}`;
let scratch: string;
let uid: number;
let model: MockModel;

test.beforeAll(async () => {
  model = await startMockModel();
  scratch = mkdtempSync('/var/tmp/agent-guard-test-');
  chmodSync(scratch, 0o755);
  // The checkout and Node may be in a private folder. Hard links are instant, but cannot cross file systems.
  const copy = 'cp -al "$@" . || cp -af --no-preserve=ownership "$@" .; chmod -R a+rX .';
  const sources = ['dist', 'package.json', 'e2e/agents'].map((name) => path.join(ROOT, name));
  execFileSync('sh', ['-c', copy, 'copy', ...sources, process.execPath], { cwd: scratch, stdio: 'ignore' });
  execFileSync('useradd', ['--no-create-home', '--shell=/bin/bash', account]);
  uid = Number(execFileSync('id', ['-u', account]));
});

test.afterAll(async () => {
  await model.close();
  await killProcesses(ownedBy(uid));
  execFileSync('userdel', [account]);
  rmSync(scratch, { recursive: true });
});

/** A home whose CLIs are already signed in to the model. */
function signedInHome(agent: AgentId) {
  const home = path.join(scratch, agent);
  const project = path.join(home, 'project');
  const files = {
    'project/README.md': 'Demo',
    'rules.json': JSON.stringify({
      rules: ACTIONS.map((action) => ({
        id: action,
        action,
        any: [`^touch ${action}`],
        message: `Advice on ${action}.`,
      })),
    }),
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [MOCK_KEY.slice(-20)] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
    '.codex/config.toml': `check_for_update_on_startup = false
      model_provider = "mock"
      model_providers.mock = { name = "mock", base_url = "${model.url}/v1", env_key = "OPENAI_API_KEY" }
      analytics.enabled = false`,
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    }),
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(home, name)), { recursive: true });
    writeFileSync(path.join(home, name), content);
  }
  execFileSync('git', ['init', '-q', project]);
  execFileSync('chown', ['-R', `${account}:`, home]);
  const env = {
    ...model.variables(agent),
    HOME: home,
    PATH: `${scratch}:/usr/bin:/bin`,
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return { project, asPerson: [...asUser(uid), 'env', '-i', `--chdir=${project}`, ...assignments] };
}

for (const agent of AGENT_IDS) {
  const { name, supervised } = AGENTS[agent];

  test(`${name} is nudged, stopped and made to ask by the installed hook`, async () => {
    const { project, asPerson } = signedInHome(agent);
    const guard = (...args: string[]) =>
      execFileSync('env', [...asPerson, 'node', path.join(scratch, 'dist/cli.js'), ...args], { encoding: 'utf8' });
    guard('install', '--agent', agent, '--rules', '../rules.json');

    const program = supervised
      .command(path.join(scratch, 'agents'))
      .map((word) => word.replace(process.execPath, 'node'));
    const terminal = new Terminal();
    terminal.start({ command: [...asPerson, ...program, ...BYPASS[agent]], env: ROOT_ENVIRONMENT });
    const screen = () => terminal.text({ scrollback: false });
    // A dialog ignores keys for a moment after it opens.
    const answer = async (dialog: RegExp, keys: string) => {
      await expect.poll(screen, { timeout: 60_000 }).toMatch(dialog);
      await expect(async () => {
        terminal.type(keys);
        await expect.poll(screen, { timeout: 4000 }).not.toMatch(dialog);
      }).toPass({ timeout: 30_000 });
    };
    for (const [dialog, keys] of DIALOGS[agent]) await answer(dialog, keys);

    const task = model.script(['pass', ...ACTIONS].map((action) => bash(`touch ${action}.txt`)));
    const setInitial = () => {
      throw new Error(`${name} is waiting:\n${screen()}`);
    };
    await typeFirstPrompt({
      promptBox: supervised.promptBox,
      prompt: task.prompt,
      terminal,
      status: { setInitial },
      liveness: { hasHeard: true, missedStart() {} },
    });
    const files = () => readdirSync(project).filter((file) => file.endsWith('.txt'));

    // Codex has no prompt that a hook can open, so there an ask is refused.
    if (agent !== 'codex') {
      await expect.poll(screen).toMatch(/Advice on ask/);
      expect(files()).toEqual(['nudge.txt', 'pass.txt']);
      await answer(/1\. (Yes|Allow once)/, '\r');
    }
    await task.finished;
    expect(files()).toEqual([...(agent === 'codex' ? [] : ['ask.txt']), 'nudge.txt', 'pass.txt']);
    expect(task.results.map((text) => text.match(/Advice on (\w+)/)?.[1])).toEqual([
      undefined,
      'nudge',
      'deny',
      'block',
      agent === 'codex' ? 'ask' : undefined,
    ]);
    expect(guard('audit', 'tail')).toMatch(/nudge.*deny.*block.*ask/s);
  });
}
