import { expect, test } from 'vitest';
import { MASK, preview, redact, redactDeep } from './redact';

// Tokens are put together here, so that no scanner takes this file for a leak.
const body = 'Zx9Qw7Er5Ty3Ui1Op0As2Df4Gh6Jk8Lm1Nb3Vc5X';
const tokens = [
  ...[
    'ghp_',
    'github_pat_11',
    'glpat-',
    'sk-',
    'sk-ant-api03-',
    'sk_live_',
    'xoxb-12-',
    'npm_',
    'hf_',
    'AIza',
    'dckr_pat_',
  ].map((prefix) => prefix + body),
  `AKIA${'Q7'.repeat(8)}`,
  `eyJ${body}.eyJ${body}.${body}`,
  `SG.${body}.${body}`,
];

test.each(tokens)('%s is masked wherever it stands', (token) => {
  for (const place of ['%', 'echo "%" > f', '{"a":"b\\n%"}', 'https://%@host/repo', 'KEY=%;ls']) {
    expect(redact(place.replace('%', token))).toBe(place.replace('%', MASK));
  }
});

test.each([
  'PGPASSWORD=% psql',
  'export DB_PASSWORD="%"',
  "MYSQL_PWD='%' mysql",
  'AWS_SECRET_ACCESS_KEY=% aws s3 ls',
  'STRIPE_KEY=% node app.js',
  'aws configure set aws_secret_access_key %',
  'tool --password=% run',
  'tool --api-key % run',
  'tool --token "%"',
  'curl -H "Authorization: Bearer %" https://x',
  "curl -H 'authorization: basic %'",
  'curl -H "Authorization: %"',
  'curl -H "X-Api-Key: %"',
  'curl -s -u admin:% https://x',
  'curl "https://x/?a=1&access_token=%&b=2"',
  'curl https://user:%@host/path',
  'psql postgres://app:%@db:5432/shop',
  'redis://:%@cache',
  'mysql -u root -p% shop',
  'sshpass -p % ssh host',
  'docker login -u me -p % registry',
  'redis-cli -h cache -a % ping',
  `psql -c "ALTER ROLE app PASSWORD '%'"`,
  '{"client_secret": "%", "a": 1}',
  'curl -d "{\\"password\\":\\"%\\"}"',
  'password: %\nuser: me',
  "const apiKey = '%';",
  '//registry.npmjs.org/:_authToken=%',
  'npm config set //registry.npmjs.org/:_authToken %',
  'https://hooks.slack.com/services/%',
])('%s', (place) => {
  for (const secret of ['hunter2', 'p4$s!W0rd+x=', 'wJalr/K7MDENG/bPxRf']) {
    expect(redact(place.replace('%', () => secret))).toBe(place.replace('%', MASK));
  }
});

test.each([
  [
    `a\n-----BEGIN OPENSSH ${'PRIVATE'} KEY-----\n${body}\n${body}==\n-----END OPENSSH PRIVATE KEY-----\nb`,
    `a\n${MASK}\nb`,
  ],
  [`-----BEGIN RSA ${'PRIVATE'} KEY-----\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,AB\n\n${body}`, MASK],
  ['PASSWORD="two words" run', `PASSWORD="${MASK}" run`],
  ["PASSWORD='a;b&c' run", `PASSWORD='${MASK}' run`],
  ['https://me:p@ss@host/a@b', `https://me:${MASK}@host/a@b`],
  ['curl -H "Cookie: id=abc123; theme=dark" x', `curl -H "Cookie: ${MASK}" x`],
])('%j', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each([
  'git checkout 3f786850e387550fdab836ed7e6dc881de23001b',
  'curl -H "Authorization: Bearer $TOKEN" http://localhost:3000/a@b',
  'TOKEN="${GITHUB_TOKEN}" SECRET=$(cat file) run',
  'psql postgres://app:$PASSWORD@db/shop',
  'llm --max-tokens 100 --tokenizer=bpe',
  'docker login --password-stdin registry',
  'mkdir -p build && docker run --name mysql -p 3306:3306 mysql',
  'git commit -m "Fix the password reset token check"',
  'if (token === expected) sort(key=name)',
  'npm install task-runner-with-a-rather-long-name',
  'cd $PWD; echo PWD=/srv',
])('%s stays as it is', (text) => {
  expect(redact(text)).toBe(text);
});

test.each([
  'TOKEN=a;rm -rf build',
  'TOKEN= rm -rf build',
  'TOKEN="a$(rm -rf build)"',
  'TOKEN=a`rm -rf build`',
  'echo "token="; rm -rf build; echo "x"',
  'echo token=\nrm -rf build',
  'echo http://a:b;rm -rf build;c@d',
  `echo -----BEGIN ${'PRIVATE'} KEY-----\nrm -rf build\n-----END PRIVATE KEY-----`,
])('a mask hides no command in %j', (text) => {
  expect(redact(text)).toContain('rm -rf build');
});

test('known secrets are masked whole, unless they are too short to tell', () => {
  expect(redact('a.b*cd a.b*cdef 1', ['a.b*cd', 'a.b*cdef', '1', ''])).toBe(`${MASK} ${MASK} 1`);
});

test('a tool input is redacted at every depth', () => {
  const input = { args: [{ password: 'two; words', url: `https://x/?k=${tokens[0]}` }, 3, null], note: 'mine-only' };
  expect(redactDeep(input, ['mine-only'])).toEqual({
    args: [{ password: MASK, url: `https://x/?k=${MASK}` }, 3, null],
    note: MASK,
  });
  expect(JSON.stringify(redactDeep(JSON.parse(`${'['.repeat(50_000)}${']'.repeat(50_000)}`)))).toContain('too deeply');
});

test('a preview shows no part of a secret that it cuts', () => {
  expect(preview(`echo ${tokens[0]} and more text`, 20)).toBe(`echo ${MASK} and…`);
});

test.each([
  'a',
  'eyJ-',
  '\\neyJaaaaaaaaaa',
  'token=',
  'token="a ',
  '://a:',
  'curl ',
  'mysql ',
  '--',
  'sk-',
  'A_',
  `-----BEGIN ${'PRIVATE'} KEY-----`,
])('two megabytes of %j do not hang it', (unit) => {
  expect(redact(unit.repeat(2_000_000 / unit.length))).not.toBe('');
});
