import { expect, test } from 'vitest';
import { AGENTS } from '@/guard/agents';
import { maskKnown } from '@/guard/audit/redact';
import { variableNameSchema } from './schemas';
import { seal, unseal } from './seal';
import { secretsIn, textsOf } from './secrets';
import { guessIsSecret } from './values';

test('a sealed value opens only with its own key, owner and name', () => {
  const sealed = seal('key', ['mia', 'A'], 'välue');
  expect(unseal('key', ['mia', 'A'], sealed)).toBe('välue');
  expect(seal('key', ['mia', 'A'], 'välue')).not.toBe(sealed);
  expect(() => unseal('other', ['mia', 'A'], sealed)).toThrow();
  expect(() => unseal('key', ['max', 'A'], sealed)).toThrow();
  expect(() => unseal('key', ['mia', 'B'], sealed)).toThrow();
});

test.each([
  ...Object.values(AGENTS).flatMap(({ cli }) => cli.variables.map(({ name }) => name)),
  ...['DATABASE_URL', 'NODE_ENV', 'GH_TOKEN', 'npm_config_registry', 'CLAUDE_CODE_USE_BEDROCK', 'GIT_SSL_CAINFO'],
])('%s can be stored', (name) => {
  expect(variableNameSchema.safeParse(name).success).toBe(true);
});

test.each(
  `LD_PRELOAD NODE_OPTIONS PERL5OPT BASH_ENV ENV PATH HOME AGENT_GUARD_DRYRUN GUARDED_SHELL_HOOK CLAUDE_CONFIG_DIR
  CLAUDE_CODE_SIMPLE CODEX_HOME GEMINI_CLI_HOME GEMINI_SANDBOX GIT_DIR GIT_CONFIG_PARAMETERS __proto__ A=B 1A`.split(
    /\s+/,
  ),
)('%s is refused', (name) => {
  expect(variableNameSchema.safeParse(name).success).toBe(false);
});

const variable = (name, value, secret = true) => ({ kind: 'variable' as const, name, value, secret });

test('a secret is masked with the password inside it, and a plain setting is not', () => {
  const secrets = secretsIn([
    variable('DATABASE_URL', 'postgres://app:sword%24fish@db/shop'),
    variable('CHOSEN', 'staging'),
    variable('AWS_REGION', 'us-east-1', false),
    { kind: 'file', name: '.env', value: 'TOKEN=in-a-plain-file', secret: false },
  ]);
  expect(maskKnown('sword$fish staging us-east-1 in-a-plain-file', textsOf(secrets))).toBe(
    '[redacted] [redacted] us-east-1 in-a-plain-file',
  );
});

test('an earlier value is named as one, until it is stored as a plain setting', () => {
  const retired = [variable('A', 'first-value'), variable('B', 'second-value')];
  expect(secretsIn([variable('C', 'second-value', false)], retired)).toEqual([
    { text: 'first-value', source: 'an earlier value of the variable A' },
  ]);
});

test.each([
  ['us-east-1', undefined, false],
  ['us-east-1', true, true],
  ['acme-assets', undefined, true],
  ['acme-assets', false, false],
  ['x9Kq2mZr7Lp4', false, true],
])('%s over a value whose secrecy was %s', (value, wasSecret, expected) => {
  expect(guessIsSecret('variable', 'TARGET', value, wasSecret)).toBe(expected);
});
