import { expect, test } from 'vitest';
import { AGENTS } from '@/guard/agents';
import { maskKnown } from '@/guard/audit/redact';
import { variableNameSchema } from './schemas';
import { seal, unseal } from './seal';
import { secretsIn } from './secrets';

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

test("a file's values are masked wherever they turn up, and ordinary settings are not", () => {
  const secrets = secretsIn({
    git_token: {},
    variable: {
      NODE_ENV: 'production',
      PGUSER: 'agents',
      WORD: 'sesame',
      DATABASE_URL: 'postgres://app:swordfish@db/shop',
      ODD: 'a "b" c/d',
    },
    file: {
      '.env':
        'export A="first value"\r\nB=second-value # note\nDB_PASSWORD=letmein\nDRIVER=sqlite\nAPP=http://localhost:3000\nSOME_LONG_EMPTY_NAME=\n',
      'a.json': '{\n  "id": "third-value",\n  "port": 8080\n}',
      'one-line.json': '{"user":"fourth-value","pin":"fifth-value"}',
      '.npmrc': '//registry.example.com/:_authToken=sixth-value',
      'key.pem': 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nb3BlbnNzaC1rZXktdjEAAAAABG5v==\n',
    },
  });
  const hidden = [
    'swordfish',
    'sesame',
    'first value',
    'second-value',
    'letmein',
    'third-value',
    'fourth-value',
    'fifth-value',
    'sixth-value',
  ];
  hidden.push(
    String.raw`a \"b\" c/d`,
    'a%20%22b%22%20c%2Fd',
    'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC',
    'b3BlbnNzaC1rZXktdjEAAAAABG5v==',
  );
  for (const text of hidden) expect(maskKnown(text, secrets), text).toBe('[redacted]');
  const plain = 'deploy production agents with sqlite at http://localhost:3000, SOME_LONG_EMPTY_NAME=1';
  expect(maskKnown(plain, secrets)).toBe(plain);
});
