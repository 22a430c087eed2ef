import { expect, test } from 'vitest';
import { compilePolicy } from '../engine';
import { EXAMPLE_WORLD } from '../rules/examples';
import { type Connection, isForbidden, isTelemetry, judgeConnection, ownHosts, withNetworkRules } from '.';
import { DEFAULT_NETWORK, hostEntrySchema, type Network, networkSchema } from './list';
import { networkRules } from './rules';

function verdict(connection: Partial<Connection>, network: Partial<Network> = {}) {
  const policy = compilePolicy({ rules: networkRules(networkSchema.parse({ ...DEFAULT_NETWORK, ...network })) });
  expect(policy.errors).toEqual([]);
  return judgeConnection({ host: 'example.com', port: 443, kind: 'process', ...connection }, policy, EXAMPLE_WORLD);
}

function outcome(connection: Partial<Connection>, network?: Partial<Network>) {
  const { decision, hits } = verdict(connection, network);
  return [decision, hits[0]?.ruleId.replace('network:', '')].join(' ').trim();
}

test.each<[Partial<Connection>, string]>([
  [{ host: 'registry.npmjs.org' }, 'allow'],
  [{ host: 'Registry.NPMJS.org.', address: '104.16.0.1' }, 'allow'],
  [{ host: 'github.com', port: 22 }, 'allow'],
  [{ host: 'bedrock-runtime.us-gov-west-1.amazonaws.com' }, 'allow'],
  [{ host: 'europe-west4-aiplatform.googleapis.com' }, 'allow'],
  [{ host: 'registry.npmjs.org', port: 5432 }, 'ask unlisted'],
  [{ host: 'registry.npmjs.org.example.com' }, 'ask unlisted'],
  [{ host: 'sts.s3.amazonaws.com' }, 'ask unlisted'],
  [{ host: 'sts.s3-us-west-2.amazonaws.com' }, 'ask unlisted'],
  [{ host: 'storage.googleapis.com' }, 'ask unlisted'],
  [{ host: 'github-cloud.s3.amazonaws.com' }, 'allow'],
  [{ host: 'gist.github.com' }, 'ask unlisted'],
  [{ host: '203.0.113.7' }, 'ask unlisted'],
  [{ kind: 'fetch' }, 'allow fetch'],
  [{ kind: 'set_up' }, 'allow set-up'],
  [{ host: 'o1.ingest.us.sentry.io', kind: 'set_up' }, 'deny telemetry'],
  [{ host: 'pypi.org', address: '10.1.2.3' }, 'ask private'],
  [{ kind: 'fetch', address: '::ffff:192.168.1.1' }, 'ask private'],
  [{ kind: 'set_up', address: '0.0.0.0' }, 'ask private'],
  [{ host: '100.64.0.1' }, 'ask private'],
  [{ host: '[fd12::1]' }, 'ask private'],
  [{ host: '64:ff9b::a00:1' }, 'ask private'],
  [{ host: '203.0.113.7', leadsTo: 'machine' }, 'ask private'],
  [{ own: true, address: '10.1.2.3' }, 'allow'],
  [{ own: true, leadsTo: 'console' }, 'block forbidden'],
  [{ own: true, address: '169.254.1.1' }, 'block forbidden'],
  [{ host: '::ffff:169.254.1.1' }, 'block forbidden'],
  [{ host: 'fe80::1' }, 'block forbidden'],
  [{ host: 'pypi.org', address: 'nonsense' }, 'block forbidden'],
  [{ host: 'pypi.org', address: '' }, 'block forbidden'],
  [{ host: 'pypi.org', port: 70_000 }, 'block forbidden'],
])('by default, %j: %s', (connection, expected) => expect(outcome(connection)).toBe(expected));

test.each([
  '',
  'a.test\0.pypi.org',
  'pypi.org\n',
  'a..b',
  '-a.test',
  '2130706433',
  '0x7f.1',
  '010.0.0.1',
  'a/b',
  'Key.test'.replace('K', '\u212a'),
  `${'a'.repeat(64)}.test`,
])('the malformed name %j is refused, even while monitoring', (host) =>
  expect(isForbidden(verdict({ host }, { unlisted: 'monitor' }))).toBe(true),
);

test('the settings choose what happens to public hosts that are on no list', () => {
  expect(outcome({}, { unlisted: 'deny' })).toBe('deny unlisted');
  expect(outcome({}, { unlisted: 'monitor' })).toBe('allow unlisted');
  expect(outcome({ kind: 'fetch' }, { fetchTool: 'ask' })).toBe('ask fetch');
  expect(outcome({ kind: 'set_up' }, { setUp: 'ask' })).toBe('ask set-up');
  expect(verdict({ host: '10.0.0.1' }, { unlisted: 'monitor' }).hits[0]).toMatchObject({
    action: 'ask',
    decidedBy: 'owners',
  });
  expect(isTelemetry(verdict({ host: 'telemetry.nextjs.org' }))).toBe(true);
});

test('the most specific entry wins, and only an address opens a private address', () => {
  const hosts: Network['hosts'] = [
    { host: '*.example.com', action: 'deny' },
    { host: 'api.example.com', action: 'allow' },
    { host: 'api.example.com', ports: [22], action: 'ask' },
    { host: 'tie.test', action: 'allow' },
    { host: 'tie.test', action: 'deny' },
    { host: 'scoped.test', action: 'deny' },
    { host: 'scoped.test', action: 'allow', scope: { only: { projects: ['p'] } } },
    { host: 'github.com', action: 'deny' },
    { host: '10.0.0.0/24', ports: [443], action: 'allow' },
    { host: '10.0.0.9', action: 'deny' },
    { host: '169.254.0.0/16', action: 'allow' },
  ];
  const of = (host: string, rest = {}) => outcome({ host, ...rest }, { hosts });
  expect(['a.b.example.com', 'example.com', 'badexample.com', 'api.example.com'].map((host) => of(host))).toEqual([
    'deny denied',
    'ask unlisted',
    'ask unlisted',
    'allow',
  ]);
  expect(of('api.example.com', { port: 22 })).toBe('ask listed');
  expect([of('tie.test'), of('scoped.test'), of('github.com', { own: true })]).toEqual([
    'deny denied',
    'allow',
    'deny denied',
  ]);
  expect(['10.0.0.5', '10.0.1.5', '10.0.0.9'].map((address) => of('api.example.com', { address }))).toEqual([
    'allow',
    'ask private',
    'deny denied',
  ]);
  expect([of('10.0.0.5'), of('10.0.0.5', { port: 22 }), of('169.254.1.1')]).toEqual([
    'allow',
    'ask private',
    'block forbidden',
  ]);
});

test('entries are stored in one spelling, and malformed ones are refused', () => {
  const parse = (host: string) => hostEntrySchema.safeParse({ host, action: 'allow' }).data?.host;
  expect([' Example.COM. ', '*.Example.com', '10.0.0.7/24', '[2001:DB8:0::1]'].map(parse)).toEqual([
    'example.com',
    '*.example.com',
    '10.0.0.0/24',
    '2001:db8::1',
  ]);
  for (const host of ['*', 'a.*.com', 'https://a.com', 'a.com:443', '10.0.0.0/33', '*.10.0.0.1', ''])
    expect(parse(host), host).toBeUndefined();
});

test('a snapshot with no network rules gets the defaults, and without them nothing connects', () => {
  const everyTool = [{ id: 'all', tool: '*', action: 'ask' as const }];
  const connection: Connection = { host: 'pypi.org', port: 443, kind: 'process' };
  const decide = (rules: unknown[]) => judgeConnection(connection, compilePolicy({ rules }), EXAMPLE_WORLD).decision;
  expect(decide(withNetworkRules(everyTool))).toBe('allow');
  expect(decide(everyTool)).toBe('block');
  expect(decide(withNetworkRules([{ id: 'own', tool: 'Connect', field: 'host', any: ['pypi'], action: 'deny' }]))).toBe(
    'deny',
  );
  expect(decide(withNetworkRules([]).map((rule, index) => (index === 1 ? { ...rule, options: {} } : rule)))).toBe(
    'block',
  );
});

test("a session's own hosts are told by host and port", () => {
  const isOwn = ownHosts(['git@git.corp.test:a/b.git', 'https://npm.corp.test:8443/x', undefined, '/srv/repo']);
  expect([isOwn({ host: 'git.corp.test', port: 22 }), isOwn({ host: 'npm.corp.test', port: 8443 })]).toEqual([
    true,
    true,
  ]);
  expect(isOwn({ host: 'npm.corp.test', port: 22 })).toBe(false);
});
