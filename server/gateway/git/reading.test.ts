import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { webAddressOf } from '../../protocol/web-address';
import { run } from '../../run';
import { ghEnvironment, gitEnvironment, STAND_IN_HEADER } from '../../workspace/git-environment';
import { writesIn } from './api-writes';
import { MalformedPush, readPushHeader } from './receive-pack';
import { targetOfGh, targetOfGit } from './targets';
import { Upload } from './upload';

const [A, B, ZERO] = ['a', 'b', '0'].map((digit) => digit.repeat(40));
const packet = (line: string) => (Buffer.byteLength(line) + 4).toString(16).padStart(4, '0') + line;
/** It arrives a byte at a time. */
const uploadOf = (body: string) => new Upload(Readable.from([...Buffer.from(body)].map((byte) => Buffer.of(byte))));
const author = { name: '', email: '' };

test('every ref of a push is read, and the body can still be sent whole', async () => {
  const lines = [`shallow ${A}\n`, `${A} ${B} refs/heads/ü\0 push-options`, `${B} ${ZERO} refs/heads/main\n`];
  const body = `${lines.map(packet).join('')}0000${packet('ci.skip')}0000PACK…`;
  const upload = uploadOf(body);
  expect(await readPushHeader(upload)).toMatchObject({
    updates: [
      { ref: 'refs/heads/ü', from: A, to: B },
      { ref: 'refs/heads/main', from: B, to: undefined },
    ],
    shallow: [A],
    options: ['ci.skip'],
  });
  expect(String(await buffer(upload.replay()))).toBe(body);
});

test("a signed push's refs are read from its certificate", async () => {
  const lines = [
    'certificate version 0.1',
    'nonce 1',
    '',
    `${A} ${B} refs/heads/main`,
    '-----BEGIN PGP SIGNATURE-----',
  ];
  lines.push('', 'iQEz', '-----END PGP SIGNATURE-----', 'push-cert-end');
  const body = `${packet('push-cert\0 report-status')}${lines.map((line) => packet(`${line}\n`)).join('')}0000`;
  expect((await readPushHeader(uploadOf(body))).updates).toEqual([{ ref: 'refs/heads/main', from: A, to: B }]);
});

test.each(['', 'PACK', '0001', '00ffshort', `${packet('hello')}0000`, `${packet(`${A} ${B} main`)}0000`])(
  'what is no push is refused: %j',
  (body) => expect(readPushHeader(uploadOf(body))).rejects.toThrow(MalformedPush),
);

test.each([
  ['query { viewer { login } }', []],
  ['{ search(query: "mutation { deleteRef }") { a } } # mutation', []],
  ['mutation { addComment: deleteRef { a } }', ['delete']],
  ['query A { a } mutation B { addComment { a } mergePullRequest { a } }', ['routine', 'merge']],
  ['mutation { ...M } fragment M on Mutation { deleteRef { a } }', ['unknown']],
  ['mutation { addPullRequestReview(input: { event: APPROVE }) { a } }', ['unknown']],
  ['mutation {', ['unknown']],
])('GraphQL is parsed: %s', (query, effects) => {
  const request = { method: 'POST', url: new URL('https://api.github.com/graphql'), body: JSON.stringify({ query }) };
  expect(writesIn(request).map(({ effect }) => effect)).toEqual(effects);
});

test.each([
  ['api.github.com', 'token t'],
  ['uploads.github.com', 'token t'],
  ['codeload.github.com', undefined],
  ['api.github.com.example.test', undefined],
  ['api.github.com:8443', undefined],
])("gh's stand-in becomes the token only for the git host: %s", (host, authorization) => {
  const request = { url: '/user', headers: { host, authorization: 'token s' } } as IncomingMessage;
  const route = { origin: 'http://github.com', standIn: 's' };
  expect(targetOfGh(request, { address: new URL('https://github.com'), route, token: 't' }).authorization).toBe(
    authorization,
  );
});

test.each([
  ['git@github.com:acme/shop.git', { GH_CONFIG_DIR: '/gh', GH_TOKEN: 's' }],
  ['https://ghe.acme.com/shop.git', { GH_CONFIG_DIR: '/gh', GH_HOST: 'ghe.acme.com', GH_ENTERPRISE_TOKEN: 's' }],
  ['https://gitlab.com/acme/shop.git', {}],
])('gh is set up only for its own kind of host: %s', (repository, expected) => {
  expect(ghEnvironment({ author, repository, token: 't' }, { origin: '', standIn: 's' }, '/gh', {})).toEqual(expected);
});

const AZURE = 'https://dev.azure.com/acme/web/_git/shop';
test.each([
  ['git@bitbucket.org:acme/shop.git', 'ATATT3xF', 'x-bitbucket-api-token-auth', 'https://bitbucket.org/acme/shop.git'],
  ['https://mia@bitbucket.org/acme/shop.git', 'ATCTT3xF', 'x-token-auth', 'https://bitbucket.org/acme/shop.git'],
  ['git@ssh.dev.azure.com:v3/acme/My%20Web/shop', 't', 'x-access-token', AZURE.replace('web', 'My%20Web')],
  ['ssh://acme@vs-ssh.visualstudio.com:22/v3/acme/web/shop', 't', 'x-access-token', AZURE],
  [AZURE, 't', 'x-access-token', AZURE],
])('the host gets the address and user name that it wants: %s', async (repository, token, username, url) => {
  const address = new URL(webAddressOf(repository).origin);
  const route = { origin: `http://${address.host}`, standIn: 's' };
  const env = { PATH: '/usr/bin:/bin', ...gitEnvironment({ author, repository, token }, '/nowhere', route) };
  // This makes no connection.
  const asked = (await run(['git', 'ls-remote', '--get-url', repository], { env })).trim();
  const request = { url: asked, headers: { [STAND_IN_HEADER]: 's' } } as unknown as IncomingMessage;
  const target = targetOfGit(request, { address, route, token });
  expect([target.url.href, target.authorization]).toEqual([url, `Basic ${btoa(`${username}:${token}`)}`]);
});
