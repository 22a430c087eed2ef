import { expect, test } from 'vitest';
import { DAY_MS } from '@/common/analytics';
import { appendEntry } from '@/guard/audit/log';
import { sandbox } from './testing/sandbox';

test('derive writes candidates that pass check, and never over its own input', async (context) => {
  const { cli, write, read } = sandbox(context);
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const line = (n: number) => ({ tool: 'Bash', command: `shipit deploy --key ${token}`, status: n ? 'error' : 'ok' });
  write('logs/a.jsonl', `${Array.from({ length: 10 }, (_, n) => JSON.stringify(line(n))).join('\n')}\n{"cut`);
  write('logs/copy.jsonl', read('logs/a.jsonl'));

  const { code, stdout, stderr } = await cli(['derive', '--from-log', 'logs', '--out', 'new.json']);
  expect(code).toBe(0);
  expect(stdout).toContain('Read 10 calls, of which 9 failed');
  expect(stderr).toContain('1 line could not be read, the first at line 11');
  expect(JSON.parse(read('new.json')).rules).toMatchObject([{ id: 'shipit-deploy-fails', action: 'monitor' }]);
  expect(stdout + read('new.json')).not.toContain(token);
  expect(await cli(['check', 'new.json'])).toMatchObject({ code: 0 });

  expect(await cli(['derive', '--from-log', 'logs/a.jsonl', '--out', './logs/a.jsonl'])).toMatchObject({ code: 1 });
  expect(read('logs/a.jsonl')).toBe(read('logs/copy.jsonl'));
  expect(await cli(['derive', '--from-log', 'new.json'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('one JSON object'),
  });
});

test('prune advises from the log, and edits nothing', async (context) => {
  const { cli, write, read, log } = sandbox(context);
  const actions = { fires: 'monitor', stale: 'nudge', safety: 'block' };
  const rules = Object.entries(actions).map(([id, action]) => ({ id, action, any: [id] }));
  const young = { id: 'young', any: ['young'], meta: { added: new Date().toISOString() } };
  write('rules.json', { rules: [...rules, young] });
  const before = read('rules.json');
  const prune = async (...more: string[]) => (await cli(['prune', '--rules', 'rules.json', ...more])).stdout;
  const logged = (id: string, daysAgo: number) =>
    appendEntry(log, {
      time: new Date(Date.now() - daysAgo * DAY_MS).toISOString(),
      agent: 'claude',
      decision: 'allow',
      rules: [{ id, action: 'monitor' }],
    });

  expect(await prune()).not.toMatch(/REMOVE|PROMOTE/);
  logged('stale', 40);
  expect(await prune()).toMatch(/stale .* too little traffic/);
  for (let day = 25; day > 0; day--) logged('fires', day);
  expect(await prune()).toMatch(
    /PROMOTE\n +fires +monitor → nudge.*\n\nREMOVE\n +stale .*\n\nKEEP\n +safety .*\n +young /,
  );
  expect(await prune('--days', '50')).not.toContain('REMOVE');
  expect(read('rules.json')).toBe(before);
});
