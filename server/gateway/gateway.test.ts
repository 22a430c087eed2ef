import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import { decode, encode, type RecordType } from 'dns-packet';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readClaim } from './first-bytes';
import { Names } from './names';
import { ProxySettings } from './proxy';
import { Surroundings } from './surroundings';

/** What Node's own TLS client sends first. */
async function clientHello(servername?: string): Promise<Buffer> {
  const socket = new Duplex({ read() {}, write: (data) => void socket.emit('sent', data) });
  const sent = once(socket, 'sent');
  connect({ socket, servername }).on('error', () => {});
  return Buffer.from((await sent)[0]);
}

test('a server name is read however the ClientHello is cut up', async () => {
  const hello = await clientHello('a.test');
  const record = (part: Buffer) => Buffer.concat([Buffer.from([22, 3, 1, part.length >> 8, part.length & 255]), part]);
  for (let at = 6; at < hello.length; at++) {
    expect(readClaim(hello.subarray(0, at - 5))).toBe('incomplete');
    const twoRecords = Buffer.concat([record(hello.subarray(5, at)), record(hello.subarray(at))]);
    expect(readClaim(twoRecords)).toEqual({ names: ['a.test'] });
  }
  expect(readClaim(await clientHello())).toEqual({ names: [] });
  expect(readClaim(Buffer.from(hello).fill(255, 43))).toBe('malformed');
  fc.assert(
    fc.property(fc.nat(hello.length - 1), fc.nat(255), (at, byte) => {
      expect(() => readClaim(Buffer.from(hello).fill(byte, at, at + 1))).not.toThrow();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  ['GET / HTTP/1.1\r\nHost: a.test:8080\r\n\r\nHost: body', { names: ['a.test'] }],
  ['PROPFIND / HTTP/1.1\nhost:a.test\nHOST: b.test\n\n', { names: ['a.test', 'b.test'] }],
  ['GET http://b.test/ HTTP/1.1\r\nHost: a.test\r\n\r\n', { names: ['a.test', 'b.test'] }],
  ['CONNECT b.test:443 HTTP/1.1\r\n\r\n', { names: ['b.test'] }],
  ['GET / HTTP/1.1\r\nAccept: */*\r\n', 'incomplete'],
  ['PO', 'incomplete'],
  [`GET /${'a'.repeat(200_000)}`, 'malformed'],
  ['GET key\r\n', { names: [] }],
  ['SSH-2.0-OpenSSH\r\n', { names: [] }],
  ['\0\0\0\b\x04\xd2\x16/', { names: [] }],
])('first bytes %#', (text, claim) => expect(readClaim(Buffer.from(text, 'latin1'))).toEqual(claim));

test('each name has an address of its own, and only A records exist', () => {
  const names = new Names();
  const ask = (name: string, type: RecordType = 'A') => {
    const { rcode, answers } = decode(names.answer(encode({ id: 7, questions: [{ name, type }] }))) as any;
    return answers[0]?.data ?? rcode;
  };
  expect(['a.test', 'A.Test', 'b.test', 'app.localhost'].map((name) => ask(name))).toEqual([
    '198.19.0.1',
    '198.19.0.1',
    '198.19.0.2',
    '127.0.0.1',
  ]);
  expect([ask('a.test', 'AAAA'), ask('a.test', 'TXT')]).toEqual(['NOERROR', 'NOERROR']);
  for (const name of ['a.test\0.pypi.org', 'a b.test', '0x7f.1', '10.0.0.1']) expect(ask(name), name).toBe('NXDOMAIN');
  expect(['198.19.0.2', '198.19.9.9', '10.0.0.1'].map((address) => names.hostAt(address))).toEqual([
    'b.test',
    undefined,
    '10.0.0.1',
  ]);
  for (let n = 0; n < 70_000; n++) names.addressOf(`${n}.test`);
  expect(names.hostAt(names.addressOf('a.test'))).toBe('a.test');
});

test("NO_PROXY takes names, ports and ranges, and a person's proxy outranks the operator's", () => {
  const operator = {
    https_proxy: 'http://operator:1',
    HTTP_PROXY: 'plain:2',
    NO_PROXY: '.corp.test, b.test:8443,10.0.0.0/8',
  };
  const proxies = new ProxySettings(operator, { HTTPS_PROXY: 'http://own:3' });
  const via = (host: string, port = 443) => proxies.for({ host, port })?.host ?? 'direct';
  expect([via('a.test'), via('a.test', 80), via('notcorp.test'), via('b.test')]).toEqual([
    'own:3',
    'plain:2',
    'own:3',
    'own:3',
  ]);
  expect([via('corp.test'), via('x.corp.test'), via('b.test', 8443), via('10.1.2.3')]).toEqual(Array(4).fill('direct'));
});

test('the console is known under any name, and never appears on the loopback', () => {
  const surroundings = new Surroundings(
    { consoleUrl: 'https://agents.corp.test', consolePort: 3000 },
    { repository: 'git@git.corp.test:a/b.git', urls: ['http://127.0.0.1:3000'], services: [5432] },
  );
  const leadsTo = (host: string, port: number, address?: string) =>
    surroundings.describe({ host, port }, 'process', address).leadsTo;
  expect(surroundings.onLoopback).toEqual([{ host: 'localhost', port: 5432 }]);
  expect([leadsTo('agents.corp.test', 443), leadsTo('a.test', 3000, '::ffff:127.0.0.1')]).toEqual([
    'console',
    'console',
  ]);
  expect([leadsTo('a.test', 80, '127.0.0.2'), leadsTo('a.test', 3000, '203.0.113.1')]).toEqual(['machine', undefined]);
  expect([22, 443, 80].map((port) => surroundings.describe({ host: 'git.corp.test', port }, 'process').own)).toEqual([
    true,
    true,
    undefined,
  ]);
});
