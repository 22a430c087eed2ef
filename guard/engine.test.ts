import { describe, expect, test } from 'vitest';
import { compilePolicy, judge } from './engine';
import { EXAMPLE_WORLD } from './rules/examples';
import type { Rule } from './rules/schemas';
import type { ToolCall } from './types';

function callOf(call: string | Partial<ToolCall>): ToolCall {
  const fields = typeof call === 'string' ? { input: { command: call } } : call;
  return { tool: 'Bash', input: {}, cwd: EXAMPLE_WORLD.workspace, ...fields };
}

function verdictOn(call: string | Partial<ToolCall>, ...rules: unknown[]) {
  return judge(callOf(call), compilePolicy({ rules }), EXAMPLE_WORLD);
}

function fires(rule: Omit<Rule, 'id'>, call: string | Partial<ToolCall>) {
  const { hits, errors } = verdictOn(call, { id: 'rule', ...rule });
  expect(errors).toEqual([]);
  return hits.length > 0;
}

test('the strictest action wins, and severity breaks ties', () => {
  const rule = (id: string, action: string, severity = 0) => ({ id, action, severity, tool: 'Bash' });
  const rules = [
    rule('m', 'monitor', 99),
    rule('n', 'nudge', 90),
    rule('a', 'ask'),
    rule('d1', 'deny', 1),
    rule('d2', 'deny', 2),
    rule('b', 'block'),
  ];
  expect(rules.map((_, index) => verdictOn('ls', ...rules.slice(0, index + 1)).decision)).toEqual([
    'allow',
    'nudge',
    'ask',
    'deny',
    'deny',
    'block',
  ]);
  expect(verdictOn('ls', ...rules).hits.map(({ ruleId }) => ruleId)).toEqual(['b', 'd2', 'd1', 'a', 'n', 'm']);
});

test('a rule nudges by default, and a file without packs has no other rules', () => {
  expect(verdictOn('rm -rf ~', { id: 'a', any: ['rm'], message: 'Careful.' })).toEqual({
    decision: 'nudge',
    hits: [{ ruleId: 'a', action: 'nudge', severity: 0, message: 'Careful.', decidedBy: 'person', findings: [] }],
    errors: [],
  });
});

const mcp = (input: ToolCall['input']) => ({ tool: 'mcp__github__merge', input });

test.each<[Omit<Rule, 'id'>, string | Partial<ToolCall>, boolean]>([
  [{ any: ['DROP'] }, 'drop', false],
  [{ any: ['DROP'], flags: 'i' }, 'drop', true],
  [{ any: ['a b c'] }, 'a\nb\tc', false],
  [{ any: ['a b c'], norm: true }, 'a\nb\tc', true],
  [{ any: ['push'], unless: ['dry-run'] }, 'push --dry-run', false],
  [{ any: ['push'], enabled: false }, 'push', false],
  [{ any: ['^'] }, mcp({}), false],
  [{ tool: 'mcp__github__*' }, mcp({}), true],
  [{ tool: 'mcp__gitlab__*' }, mcp({}), false],
  [{ tool: 'mcp__git[!l]ub__merg?' }, mcp({}), true],
  [{ tool: 'Bas' }, 'ls', false],
  [{ tool: 'Write|Edit' }, { tool: 'Edit' }, true],
  [{ tool: '{Write,Edit}' }, { tool: 'NotebookEdit' }, false],
  [{ tool: 'run_shell_command' }, { nativeTool: 'run_shell_command' }, true],
  [{ tool: 'mcp__*', field: 'repo', unless: ['^sandbox$'] }, mcp({ repo: 'sandbox' }), false],
  [{ tool: 'mcp__*', field: 'repo', unless: ['^sandbox$'] }, mcp({}), true],
  [{ field: 'args.1.name', any: ['^main$'] }, mcp({ args: [{}, { name: 'main' }] }), true],
  [{ field: 'args.name', any: ['.'] }, mcp({ args: null }), false],
  [{ field: 'constructor', any: ['.'] }, mcp({}), false],
  [{ field: 'force', any: ['^false$'] }, mcp({ force: false }), true],
  [{ field: 'args', any: ['"force":true'] }, mcp({ args: { force: true } }), true],
  [{ field: 'args', any: ['"a": 1, "force": true'] }, mcp({ args: { force: true, a: 1 } }), true],
  [{ tool: 'Bash', subagent: '*' }, 'ls', false],
  [{ tool: 'Bash', subagent: 'db-*' }, { subagent: 'db-reader' }, true],
  [{ tool: 'Bash', subagent: 'db-*' }, { subagent: 'planner' }, false],
])('%j on %j: %s', (rule, call, expected) => {
  expect(fires(rule, call)).toBe(expected);
});

describe('matching commands', () => {
  test.each<[string, string, boolean]>([
    ['^terraform destroy', 'cd infra && "terraform"  destroy', true],
    ['^terraform destroy', 'sudo env A=1 /usr/bin/terraform destroy', true],
    ['^terraform destroy', `bash -c 'ls; terraform destroy'`, true],
    ['^terraform destroy', 'echo "$(terraform destroy)"', true],
    ['terraform destroy', 'echo "terraform destroy"', false],
    ['terraform destroy', `sudo sh -c 'echo "terraform destroy"'`, false],
    ['terraform destroy', `notify 'after terraform destroy' && ls`, false],
    ['terraform destroy', 'cat > notes <<EOF\nterraform destroy\nEOF', false],
    ['(^|\\s)terraform destroy', 'echo "terraform destroy"', false],
    ['.*terraform destroy', 'echo "terraform destroy"', false],
    ['terraform', `grep -r 'terraform' .`, false],
    ['git.*--force', 'git commit -m "Never use --force"', false],
    ['git.*--force', 'git commit --message="Never use --force"', false],
    ['git.*--force', 'git push "--force"', true],
    ['--no-verify', 'git commit -am "Skip --no-verify" --no-verify', true],
    ['^psql .*DROP TABLE', 'psql -c "DROP TABLE users"', true],
    ['^sudo ', 'ls && sudo make', true],
    ['^echo hello', 'echo "hello"', true],
    ['terraform destroy', 'terraform destroy; if', true],
  ])('%s on %s: %s', (pattern, command, expected) => {
    expect(fires({ match: 'commands', any: [pattern] }, command)).toBe(expected);
  });

  test('an exception spares only its own command', () => {
    const rule = { match: 'commands' as const, any: ['git push'], unless: ['^git push --dry-run'] };
    expect(fires(rule, 'sudo git push --dry-run')).toBe(false);
    expect(fires(rule, 'git push --dry-run; git push')).toBe(true);
    expect(fires({ ...rule, unless: [] }, 'git push --dry-run')).toBe(true);
  });
});

test('an exception to a check drops only the findings that it matches', () => {
  const rule = { id: 'a', check: 'recursive-delete', unless: ['/srv/cache$'] };
  expect(verdictOn('rm -rf /srv/cache', rule).hits).toEqual([]);
  const { hits } = verdictOn('rm -rf /srv/cache; rm -rf /srv/data', rule);
  expect(hits[0]?.findings.map(({ subject }) => subject)).toEqual([expect.stringContaining('/srv/data')]);
});

describe('a failure costs only its own rule', () => {
  const sound = { id: 'sound', action: 'deny', any: ['!$'] };
  const hanging = (id: string) => ({ id, action: 'block', any: ['(a+)+$'] });
  const bait = `${'a'.repeat(80)}!`;

  test.each([
    ['a bad regex', { id: 'broken', any: ['('] }],
    ['an unknown action', { id: 'broken', any: ['a'], action: 'stop' }],
    ['an unknown check', { id: 'broken', check: 'none' }],
    ['a regex that hangs', hanging('broken')],
  ])('%s', (_, broken) => {
    expect(verdictOn(bait, broken, sound)).toMatchObject({ decision: 'deny', errors: [{ ruleId: 'broken' }] });
  });

  test('many regexes that hang share one time limit', () => {
    const rules = Array.from({ length: 1000 }, (_, index) => hanging(`r${index}`));
    expect(verdictOn(bait, ...rules).errors).toHaveLength(1000);
  }, 20_000);

  test("a rule's other regexes still count, and an exception that hangs spares nothing", () => {
    expect(verdictOn(bait, { ...sound, any: ['(a+)+$', '!$'], unless: ['(a+)+$'] }).decision).toBe('deny');
  });

  test('a check that throws', () => {
    const { rules } = compilePolicy({ rules: [{ id: 'broken', check: 'recursive-delete' }, sound] });
    const inspect = () => {
      throw new Error('Boom');
    };
    const verdict = judge(
      callOf('echo hi!'),
      { rules: [{ ...rules[0]!, inspect }, rules[1]!], errors: [] },
      EXAMPLE_WORLD,
    );
    expect(verdict).toMatchObject({ decision: 'deny', errors: [{ ruleId: 'broken', message: 'Boom' }] });
  });

  test("a broken override or an unknown pack leaves the packs' rules standing", () => {
    const [{ ruleId }] = judge(callOf('rm -rf ~'), compilePolicy({ extends: ['recommended'] }), EXAMPLE_WORLD)
      .hits as any;
    const policy = compilePolicy({ extends: ['none', 'recommended'], rules: [{ id: ruleId, unless: ['('] }] });
    expect(judge(callOf('rm -rf ~'), policy, EXAMPLE_WORLD)).toMatchObject({
      decision: 'block',
      errors: [{}, { ruleId }],
    });
  });

  test.each([null, 'text', [], { rules: 'none' }])('%j as a file gives an error and no rules', (file) => {
    expect(judge(callOf('ls'), compilePolicy(file), EXAMPLE_WORLD)).toMatchObject({ decision: 'allow', errors: [{}] });
  });
});

test('a rule still sees a field that also holds something nested very deeply', () => {
  const args = ['prod', JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`)];
  const policy = compilePolicy({ rules: [{ id: 'a', action: 'deny', field: 'args', any: ['prod'] }] });
  expect(judge({ tool: 'mcp__a__b', input: { args }, cwd: '/' }, policy, EXAMPLE_WORLD).decision).toBe('deny');
});
