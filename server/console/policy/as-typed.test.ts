// Whatever a form accepts fires on the text that was typed: in the test box, and on each CLI's own payloads.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mcpToolGlob } from '@/common/policy/names';
import { type Phrase, toRegex } from '@/common/policy/phrases';
import { TARGETS, type Target } from '@/common/policy/targets';
import { AGENTS, type AgentId } from '@/guard/agents';
import { compilePolicy, judge } from '@/guard/engine';
import { findFaults } from '@/guard/rules/faults';
import type { ExpandedRule } from '@/guard/rules/schemas';
import { imaginedWorld } from '@/guard/world';
import { toolRule } from './effective';
import { JOBS } from './jobs';

const world = imaginedWorld({ workspace: '/var/lib/guard/homes/mia/work/shop-1', home: '/var/lib/guard/homes/mia' });
const OPTIONS = { seed: 12, numRuns: 150 };

type Sent = [agent: AgentId, tool: string, input: object, more?: object];

/** A call that each CLI was recorded making, for its other fields. */
const RECORDED = Object.fromEntries(
  ['claude', 'codex', 'gemini'].map((agent) => {
    const lines = readFileSync(`guard/agents/fixtures/${agent}.jsonl`, 'utf8').split('\n');
    return [agent, JSON.parse(lines.find((line) => /"(PreToolUse|BeforeTool)"/.test(line))!)];
  }),
);

/** Where the rules stay silent. */
function misses(rules: ExpandedRule[], tried: { tool: string; input: Record<string, unknown> }, sent: Sent[]) {
  const policy = compilePolicy({ rules });
  const silent = sent.filter(([agent, tool_name, tool_input, more]) => {
    const event = AGENTS[agent].readEvent({ ...RECORDED[agent], cwd: world.workspace, tool_name, tool_input, ...more });
    return event.kind !== 'call' || judge(event.call, policy, world).hits.length === 0;
  });
  return [
    ...(JOBS.judge({ rules, call: tried }).hits.length > 0 ? [] : ['test box']),
    ...silent.map(([agent]) => agent),
  ];
}

function ruleOf(
  { tool, field, match }: Target,
  phrase: Phrase,
  action: ExpandedRule['action'] = 'block',
): ExpandedRule {
  return { id: 'typed', action, tool, field, match, any: [toRegex(phrase, match === 'commands')] };
}

const isAccepted = (rule: ExpandedRule) => findFaults({ rules: [rule] }).length === 0;
const oneOf = (...texts: string[]) => fc.constantFrom(...texts);
const joined = (part: fc.Arbitrary<string>, between: string, minLength: number, maxLength: number) =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join(between));

const command = fc
  .tuple(
    joined(oneOf('ENV=prod', 'K=~/.kube/a', 'MSG="a b"', 'T=$TOKEN'), ' ', 0, 2),
    oneOf(
      '',
      '',
      '',
      'sudo',
      'sudo -u app',
      'env',
      'time',
      'timeout 5',
      'npx',
      'uv run',
      'ssh prod',
      'xargs',
      'docker exec db',
    ),
    oneOf(
      'make',
      './deploy.sh',
      'bash ops/deploy.sh',
      'git',
      'bash',
      'npm run',
      'yarn',
      'python3 -m',
      '~/bin/ship',
      '$TOOL',
      'c++',
      'cd',
    ),
    joined(
      oneOf(
        'release',
        '-f',
        '-rf',
        '--env=prod',
        '-C lib',
        '--dry-run',
        '"two  words"',
        "'a|b'",
        '$ENV',
        '~/data',
        '*.log',
        '{a,b}',
        'é',
        '$(date)',
        'a\\ b',
        '--',
        '""',
      ),
      ' ',
      0,
      3,
    ),
    oneOf('', '', '', '> out.log', '2>&1', '< in.sql', '# why', '&', ')', '"', '&&'),
  )
  .map((parts) => parts.filter(Boolean).join(' '));
const line = fc
  .tuple(
    oneOf('', '', 'cd infra && ', 'cd ~/app; ', 'cd .. && ', 'export A=1 && '),
    command,
    fc.option(fc.tuple(oneOf(' && ', ' | ', '; '), command), { freq: 2 }),
  )
  .map(([start, first, rest]) => start + first + (rest?.join('') ?? ''));

test('a command', () => {
  const kinds = fc.constantFrom<Phrase['kind']>('starts', 'words', 'contains');
  fc.assert(
    fc.property(line, kinds, oneOf('approval', 'deny', 'line'), (text, kind, form) => {
      const rule =
        form === 'approval'
          ? toolRule({ tool: 'Bash', pattern: toRegex({ kind, text }, true), decidedBy: 'person' })
          : ruleOf(form === 'line' ? TARGETS.line : TARGETS.commands, { kind, text }, 'deny');
      fc.pre(isAccepted(rule));
      const input = { command: text };
      const sent: Sent[] = [
        ['claude', 'Bash', input],
        ['codex', 'Bash', input],
        ['gemini', 'run_shell_command', input],
      ];
      expect(misses([rule], { tool: 'Bash', input }, sent)).toEqual([]);
    }),
    OPTIONS,
  );
});

const anywhere = fc.constantFrom<Phrase['kind']>('starts', 'contains');

test('a path', () => {
  const names = joined(oneOf('migrations', '.github', 'my docs', 'a+b (1)', 'é', '[id]'), '/', 1, 3);
  fc.assert(
    fc.property(
      oneOf('', './', '~/', '/etc/', '../'),
      names,
      oneOf('/', '.sql'),
      anywhere,
      (start, name, end, kind) => {
        const text = start + name + end;
        const file = end === '/' ? `${text}1.sql` : text;
        const absolute = resolve(world.workspace, file.replace('~', world.home));
        const [write, read] = [ruleOf(TARGETS.write, { kind, text }), ruleOf(TARGETS.read, { kind, text })];
        expect([isAccepted(write), isAccepted(read)]).toEqual([true, true]);
        const given = start === '~/' ? absolute : file;
        const writes: Sent[] = [
          ['claude', 'Write', { file_path: absolute, content: '' }],
          ['claude', 'Edit', { file_path: absolute, old_string: 'a', new_string: 'b' }],
          ['codex', 'apply_patch', { command: `*** Begin Patch\n*** Add File: ${given}\n+a\n*** End Patch` }],
          ['gemini', 'write_file', { file_path: given, content: '' }],
          ['gemini', 'replace', { file_path: absolute, old_string: 'a', new_string: 'b' }],
        ];
        const reads: Sent[] = [
          ['claude', 'Read', { file_path: absolute }],
          ['gemini', 'read_file', { file_path: given }],
        ];
        expect(misses([write], { tool: 'Write', input: { file_path: file } }, writes)).toEqual([]);
        expect(misses([read], { tool: 'Read', input: { file_path: file } }, reads)).toEqual([]);
      },
    ),
    { ...OPTIONS, numRuns: 100 },
  );
});

test.each<[string, string, boolean]>([
  ['^migrations/', 'lib/migrations/1.sql', false],
  ['^migrations/', 'migrations/../src/a.ts', false],
  ['^migrations/.*\\.sql$', 'migrations/1.sql', true],
  ['^\\.', 'src/a.ts', false],
  ['^(?!/tmp/)', '/tmp/a', false],
  ['^(?!/(var|home)/)', 'src/a.ts', false],
])('the test box and a session agree on %s for %s', (regex, file, fires) => {
  const rule = { ...ruleOf(TARGETS.write, { kind: 'regex', text: regex }) };
  const sent: Sent[] = [
    ['claude', 'Write', { file_path: resolve(world.workspace, file) }],
    ['gemini', 'write_file', { file_path: file }],
  ];
  expect(misses([rule], { tool: 'Write', input: { file_path: file } }, sent)).toEqual(
    fires ? [] : ['test box', 'claude', 'gemini'],
  );
});

test('an address', () => {
  fc.assert(
    fc.property(
      oneOf('', 'https://'),
      oneOf('example.com', 'www.example.com'),
      oneOf('', '/a?b=1'),
      anywhere,
      (scheme, host, rest, kind) => {
        const text = scheme + host + rest;
        const url = `https://${host}${rest}`;
        const sent: Sent[] = [
          ['claude', 'WebFetch', { url, prompt: 'Summarise' }],
          ['gemini', 'web_fetch', { prompt: `Compare https://example.org with ${url}` }],
        ];
        expect(
          misses([ruleOf(TARGETS.fetch, { kind, text })], { tool: 'WebFetch', input: { url: text } }, sent),
        ).toEqual([]);
      },
    ),
    { ...OPTIONS, numRuns: 40 },
  );
});

test('an MCP server, or one tool of it', () => {
  const servers = oneOf('slack', 'Team-Chat', 'docs.v2', 'my notes');
  fc.assert(
    fc.property(servers, oneOf('', 'mcp__'), oneOf('', '__*', '__post_message', '__post_*'), (server, start, end) => {
      const rules = [toolRule({ tool: mcpToolGlob(start + server + end), decidedBy: 'person' })];
      expect(findFaults({ rules })).toEqual([]);
      const calls = (name: string): Sent[] => [
        ['claude', `mcp__${name.replace(/[^\w-]/g, '_')}__post_message`, {}],
        ['codex', `mcp__${name.replace(/\W/g, '_')}__post_message`, {}],
        ['gemini', `mcp_${name}_post_message`, {}, { mcp_context: { server_name: name, tool_name: 'post_message' } }],
      ];
      const tried = (name: string) => ({ tool: `mcp__${name}__post_message`, input: {} });
      expect(misses(rules, tried(server), calls(server))).toEqual([]);
      expect(misses(rules, tried(`${server}2`), calls(`${server}2`))).toHaveLength(4);
    }),
    { ...OPTIONS, numRuns: 60 },
  );
});

test.each(['mcp__slack', 'mcp__mcp__slack__post_message__*'])('the saved tool %s asks', (tool) => {
  expect(
    misses([toolRule({ tool, decidedBy: 'person' })], { tool: 'mcp__slack__post_message', input: {} }, []),
  ).toEqual([]);
});

test.each<[Partial<ExpandedRule>, string]>([
  [ruleOf(TARGETS.commands, { kind: 'starts', text: 'git push &&' }), 'any.0'],
  [ruleOf(TARGETS.commands, { kind: 'starts', text: '# deploy' }), 'any.0'],
  [ruleOf(TARGETS.commands, { kind: 'starts', text: 'deploy-*.sh' }), 'any.0'],
  [ruleOf(TARGETS.commands, { kind: 'contains', text: '| sh' }), 'any.0'],
  [ruleOf(TARGETS.write, { kind: 'contains', text: '*.pem' }), 'any.0'],
  [ruleOf(TARGETS.fetch, { kind: 'starts', text: '*.example.com' }), 'any.0'],
  [{ any: ['x'], unless: ['x'] }, 'any.0'],
  [{ tool: 'Write|Edit', any: ['x'] }, 'field'],
  [{ tool: 'Bash(ls:*)' }, 'tool'],
])('%j could never fire, and is refused', (fields, field) => {
  expect(findFaults({ rules: [{ id: 'dead', ...fields }] }).map(({ path }) => path)).toEqual([`rules.0.${field}`]);
});
