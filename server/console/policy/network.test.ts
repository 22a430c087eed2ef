import { expect, test } from 'vitest';
import { withAllowed } from '@/common/policy/hosts';
import { compareNetwork } from '@/common/policy/network-changes';
import { networkFaults } from '@/guard/network/faults';
import { DEFAULT_NETWORK, type HostEntry, type Network } from '@/guard/network/list';
import { findFaults } from '@/guard/rules/faults';
import { effectiveRules } from './effective';
import { JOBS } from './jobs';
import { AS_INSTALLED } from './revisions';
import { parsePart } from './validate';

const catalog = { packs: [], checks: [], people: [], projects: ['shop', 'blog'].map((id) => ({ id, name: id })) };
const list = (...hosts: HostEntry[]): Network => ({ ...DEFAULT_NETWORK, hosts });
const entry = (action: HostEntry['action'], fields = {}): HostEntry => ({ host: 'a.test', action, ...fields });
const only = (...projects: string[]) => ({ scope: { only: { projects } } });
const rulesFor = (network: Network, projectId: string) =>
  effectiveRules({ ...AS_INSTALLED, network }, { personId: 'mia', projectId });
const decision = (network: Network, projectId: string, tool: string, input: Record<string, unknown>) =>
  JOBS.judge({ rules: rulesFor(network, projectId), call: { tool, input } }).decision;

test.each<[string, Network, Network, boolean]>([
  ['an allow added', list(), list(entry('allow')), true],
  ['an allow removed', list(entry('allow')), list(), false],
  [
    'an allow for one project more',
    list(entry('allow', only('shop'))),
    list(entry('allow', only('shop', 'blog'))),
    true,
  ],
  [
    'an allow for one project fewer',
    list(entry('allow', only('shop', 'blog'))),
    list(entry('allow', only('shop'))),
    false,
  ],
  ['a deny added', list(), list(entry('deny')), false],
  ['a deny removed', list(entry('deny')), list(), true],
  [
    'a deny with an exemption',
    list(entry('deny')),
    list(entry('deny', { scope: { except: { projects: ['shop'] } } })),
    true,
  ],
  ['deny to ask', list(entry('deny')), list(entry('ask')), true],
  ['ask to deny', list(entry('ask')), list(entry('deny')), false],
  ['an ask added', list(), list(entry('ask')), false],
  [
    'an ask below a deny',
    list(entry('deny', { host: '*.test' })),
    list(entry('deny', { host: '*.test' }), entry('ask')),
    true,
  ],
  ['monitoring', list(), { ...list(), unlisted: 'monitor' }, true],
  ['the fetch tool asking', list(), { ...list(), fetchTool: 'ask' }, false],
])('whether it is weaker: %s', (_, before, after, isWeaker) => {
  const changes = compareNetwork(before, after, catalog);
  expect(changes).toHaveLength(1);
  expect(changes[0]?.weaker.length !== 0).toBe(isWeaker);
});

test('"always for this project" allows the host there alone, whatever made it ask', () => {
  const before = list(entry('ask'));
  const once = withAllowed(before, { host: 'a.test', port: 443 }, 'shop');
  const curl = { command: 'curl http://a.test' };
  expect(['shop', 'blog'].map((project) => decision(once, project, 'Bash', curl))).toEqual(['allow', 'ask']);
  const twice = withAllowed(
    withAllowed(once, { host: 'a.test', port: 80 }, 'blog'),
    { host: 'a.test', port: 80 },
    'blog',
  );
  expect(twice.hosts).toEqual([entry('ask'), entry('allow', { ports: [80, 443], ...only('shop', 'blog') })]);

  const database = { host: 'db.test', port: 5432, address: '10.0.0.5' };
  const opened = withAllowed(twice, { ...database, privateAddress: database.address }, 'shop');
  expect([5432, 22].map((port) => decision(opened, 'shop', 'Connect', { ...database, port }))).toEqual([
    'allow',
    'ask',
  ]);
  expect(networkFaults(opened)).toEqual([]);
});

test('an entry that is repeated, too wide or without effect cannot be saved', () => {
  const refused = ['*.com', '0.0.0.0/0', '169.254.1.1'].map((host) => entry('allow', { host }));
  const sound = [
    entry('deny'),
    entry('deny', { host: '*.zip' }),
    entry('allow', { host: '*.internal' }),
    entry('allow', only('shop')),
  ];
  expect(networkFaults(list(...sound, ...refused, entry('ask'))).map(({ path }) => path)).toEqual(
    [4, 5, 6, 7].map((index) => `hosts.${index}.host`),
  );
});

test('a snapshot is still a sound rules file, and its network rules are not imported into Guardrails', () => {
  const rules = rulesFor(list(entry('deny')), 'shop');
  expect(findFaults({ rules })).toEqual([]);
  expect(parsePart('guardrails', { rules }).rules).toEqual(rules.filter(({ pack }) => pack !== 'network'));
});
