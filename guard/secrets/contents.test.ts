import { expect, test } from 'vitest';
import { MASK, maskKnown } from '../audit/redact';
import { secretsInFile, secretsInVariable } from './contents';

const asIs = (text: string) => text;
const backslashed = (special: RegExp) => (text: string) => text.replace(special, '\\$&');
const json = (text: string) => JSON.stringify(text);
const php = (text: string) => `'${backslashed(/['\\]/g)(text)}'`;
const yaml = (text: string) => `'${text.replaceAll("'", "''")}'`;
const xml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const base64 = (text: string) => Buffer.from(text).toString('base64');

const FILES: [file: string, content: string, write: (password: string) => string][] = [
  ['.pgpass', '# local\ndb.internal:5432:shop:deployer:§\n*:*:*:postgres:postgres\n', backslashed(/[:\\]/g)],
  ['.netrc', 'machine db.internal login deployer password §\n', json],
  ['.netrc', 'machine db.internal\n  login deployer\n  password\n    §\n', json],
  [
    'wp-config.php',
    "<?php\ndefine( 'DB_USER', 'deployer' );\ndefine( 'DB_PASSWORD', § );\ndefine('DB_CHARSET', 'utf8mb4');",
    php,
  ],
  ['settings.php', "<?php\n$db = array(\n  'host' => 'db.internal', 'password' => §);", php],
  ['config.inc.php', "<?php\n$cfg['Servers'][1]['password'] = §;", php],
  ['settings.py', "DATABASES = {'default': {'USER': 'deployer', 'PASSWORD': §}}", php],
  [
    'settings.xml',
    '<settings xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">\n<server><id>company-nexus-releases</id><username>deployer</username><password>§</password></server>\n</settings>',
    xml,
  ],
  ['settings.xml', '<password>\n  <![CDATA[§]]>\n</password>\n</configuration>', asIs],
  ['nuget.config', '<add key="Username" value="deployer" />\n<add key="ClearTextPassword" value="§" />', xml],
  ['context.xml', '<Resource username="deployer"\n  password="§"/>', xml],
  ['keys.plist', '<key>ApiKey</key>\n<string>§</string>', xml],
  ['.npmrc', 'registry=https://db.internal/\n//db.internal/:_authToken=§\n', asIs],
  ['.npmrc', '//db.internal/:_password=§\n', base64],
  ['config.json', '{"auths":{"db.internal":{"auth":"§"}}}', (password) => base64(`deployer:${password}`)],
  ['a.json', '{"user":"deployer","db":{"password":§,"region":"us-east-1"}}', json],
  ['a.json', '{\n "apiKeys": [\n  "first-of-them",\n  §\n ]\n}', json],
  ['database.yml', 'production:\n  adapter: postgresql\n  password: § # rotated\n', yaml],
  ['a.yml', 'db:\n  password: >-\n    §\n  host: db.internal\n', asIs],
  ['a.yml', 'db:\n  tokens:\n  - §\n  host: db.internal\n', json],
  ['a.yml', 'db: { user: deployer, password: § }\n', json],
  ['a.yml', 'env:\n  - name: DB_PASSWORD\n    value: §\n  - name: AWS_REGION\n    value: us-east-1\n', json],
  ['compose.yml', 'environment:\n  - DB_PASSWORD=§\n', asIs],
  ['.my.cnf', '[client]\r\nuser = deployer\r\npassword = §\r\n', asIs],
  ['a.toml', '[db]\npassword = §\n', json],
  ['gradle.properties', 'nexusPassword=§\nnexusUser=deployer\n', backslashed(/[:\\=#]/g)],
  [
    '.env',
    'AWS_REGION=us-east-1\nPOSTGRES_PASSWORD=postgres\nDRIVER=sqlite\nexport DB_PASS=§\n',
    (text) => `'${text.replaceAll("'", "'\\''")}'`,
  ],
  ['.env', 'SOME_LONG_EMPTY_NAME=\n# OLD_PASSWORD=§\n', asIs],
  ['.git-credentials', 'https://deployer:§@db.internal\n', encodeURIComponent],
  ['redis.conf', 'bind db.internal\nrequirepass §\n', json],
  ['userlist.txt', '"deployer" §\n', (text) => `"${text.replaceAll('"', '""')}"`],
  ['db_password.txt', '§\n', asIs],
];
const HONEST =
  'Username ApiKey http://www.w3.org/2001/XMLSchema-instance company-nexus-releases deployer db.internal us-east-1 postgresql utf8mb4 sqlite production </settings> </configuration> array( SOME_LONG_EMPTY_NAME=1';
const masked = (text: string, found: { text: string }[]) =>
  maskKnown(
    text,
    found.map((secret) => secret.text),
  );

test.each(FILES)('the password in %s is found, and its settings are left: %j', (file, content, write) => {
  for (const password of ['swordfish', "it's$a-pw", 'Tr0ub4dor&3', 'a b"c\\d<e;f:g#1', '20481024']) {
    const found = secretsInFile(
      file,
      content.replace('§', () => write(password)),
    );
    expect(masked(password, found), password).toBe(MASK);
    expect(masked(write(password), found), password).toContain(MASK);
    expect(masked(HONEST, found)).toBe(HONEST);
  }
});

test.each([
  ['.netrc', 'default login me password swordfish'],
  ['a.yml', 'db: {user: me, password: swordfish}\nb: 1'],
  ['appsettings.json', '{"ConnectionStrings": {"Shop": "Server=db;User Id=me;Password=swordfish;"}}'],
  ['a.properties', 'url=jdbc:postgresql://db/shop?user=me&password=swordfish&ssl=true'],
  ['a.properties', 'db.password:swordfish'],
  ['a.yml', 'passwords:\n  admin: swordfish\n'],
  ['a.json', '{"secrets": {"stripe": "swordfish"}}'],
])('%s: %j', (file, content) => {
  expect(masked('swordfish', secretsInFile(file, content))).toBe(MASK);
});

test.each(['c2VjcmV0cGFzcw==', 'bob:$apr1$abcd$efghijklmnop'])('%s is found on a line of its own', (line) => {
  for (const content of [line, `# ours\n${line}\n`]) expect(masked(line, secretsInFile('list', content))).toBe(MASK);
});

test('a file of settings, references and comments holds no secret', () => {
  const content = `AUTH_PROVIDER=google\nMAX_TOKENS=100000\nCOOKIE_DOMAIN=example.com\nSENDER=hello@example.com
DATABASE_URL=postgresql://postgres:postgres@localhost:5432/shop?schema=public\nNPM_TOKEN=\${CI_TOKEN}
# Note: keep this file private\ndefault: &default\nprivateKey=~/.ssh/id_rsa`;
  expect(secretsInFile('.env', content)).toEqual([]);
});

test('each line of a key is found, in a file or inside JSON', () => {
  const lines = ['MIIEvQIBADANBgkqhkiG9w0BAQEFAASC', 'b3BlbnNzaC1rZXktdjEAAAAABG5v=='];
  const key = `${lines.join('\n')}\n`;
  for (const found of [secretsInFile('key.pem', key), secretsInVariable('ACCOUNT', json({ private_key: key } as any))])
    expect(masked(lines.join(' '), found)).toBe(`${MASK} ${MASK}`);
});

test('words under a name that says nothing are masked, but doubtful', () => {
  expect(secretsInFile('.env', 'A="first value"\nB=second-value # note\n')).toEqual(
    expect.arrayContaining([
      { text: 'first value', setting: 'A', doubtful: true },
      { text: 'second-value', setting: 'B', doubtful: true },
    ]),
  );
});

test.each(['a', ' ', '\n', 'a:', 'a="', "a='\\", '<a>', 'key=[', 'key:\n ', 'a:1:', '://a:', 'key: '])(
  'a file full of %j does not hang it',
  (unit) =>
    expect(secretsInFile('a.conf', `${unit.repeat(100_000 / unit.length)}\npassword=swordfish`)).toContainEqual({
      text: 'swordfish',
    }),
);
