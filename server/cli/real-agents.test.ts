// What `install` wires, run by each real agent CLI against a scripted model.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { join } from 'shlex';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { bash, startMockModel } from '@/e2e/support/mock-model';
import { AGENT_IDS, AGENTS } from '@/guard/agents';
import { sandbox } from './testing/sandbox';

const ACTIONS = ['nudge', 'deny', 'block'];
const HEADLESS = {
  claude: ['--allowedTools=Bash', '-p'],
  codex: ['exec', '--sandbox=danger-full-access', '--dangerously-bypass-hook-trust'],
  gemini: ['--yolo', '--model=gemini-2.5-pro', '-p'],
};

test.for(AGENT_IDS)('%s obeys the installed hook', { timeout: 180_000 }, async (agent, context) => {
  const { cli, shell, write, home, project, entries } = sandbox(context);
  const model = await startMockModel();
  context.onTestFinished(model.close);
  write('../rules.json', {
    rules: ACTIONS.map((action) => ({
      id: action,
      action,
      any: [`^touch ${action}`],
      message: `Advice on ${action}.`,
    })),
  });
  write('../.gemini/settings.json', { security: { auth: { selectedType: 'gemini-api-key' } } });
  write(
    '../.codex/config.toml',
    stringify({
      model_provider: 'mock',
      model_providers: {
        mock: { name: 'mock', base_url: `${model.url}/v1`, env_key: 'OPENAI_API_KEY', wire_api: 'responses' },
      },
      projects: { [project]: { trust_level: 'trusted' } },
    }),
  );
  expect(await cli(['install', '--agent', agent, '--rules', `${home}/rules.json`])).toMatchObject({ code: 0 });

  const task = model.script(['pass', ...ACTIONS].map((name) => bash(`touch ${name}.txt`)));
  const program = AGENTS[agent].supervised.command(path.resolve('e2e/agents'));
  const env = {
    ...model.variables(agent),
    PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  };
  expect(await shell(join([...program, ...HEADLESS[agent], task.prompt]), { env })).toMatchObject({ code: 0 });

  expect(readdirSync(project).filter((name) => name.endsWith('.txt'))).toEqual(['nudge.txt', 'pass.txt']);
  expect(task.results).toEqual([
    expect.not.stringContaining('Advice'),
    ...ACTIONS.map((action) => expect.stringContaining(`Advice on ${action}`)),
  ]);
  expect(entries().map(({ decision }) => decision)).toEqual(ACTIONS);
});
