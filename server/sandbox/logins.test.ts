import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SharedLogins } from './logins';

const [OLD, NEW] = ['{"token":"old"}', '{"token":"new"}'];

function homes() {
  const root = mkdtempSync(path.join(tmpdir(), 'agent-guard-logins-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [own, shared] = ['own', 'shared'].map((name) => {
    const file = path.join(root, name, '.codex/auth.json');
    mkdirSync(path.dirname(file), { recursive: true });
    return {
      read: () => (existsSync(file) ? readFileSync(file, 'utf8') : undefined),
      remove: () => rmSync(file),
      write(text: string, secondsAgo = 0) {
        writeFileSync(file, text);
        const time = Date.now() / 1000 - secondsAgo;
        utimesSync(file, time, time);
      },
    };
  });
  return { own: own!, shared: shared!, logins: new SharedLogins(path.join(root, 'own'), path.join(root, 'shared')) };
}

test.each([
  ['takes a login that was renewed while it was stopped', [OLD, 60], [NEW, 30]],
  ['hands on one that it renewed just before it was killed', [NEW, 30], [OLD, 60]],
] as const)('a session that starts %s', (_, [ownText, ownAge], [sharedText, sharedAge]) => {
  const { own, shared, logins } = homes();
  own.write(ownText, ownAge);
  shared.write(sharedText, sharedAge);
  logins.start();
  expect([own.read(), shared.read()]).toEqual([NEW, NEW]);
});

test('a half-written login is left to be finished, and a damaged one is mended', () => {
  const { own, shared, logins } = homes();
  shared.write(OLD, 60);
  logins.start();
  own.write('{"tok');
  logins.sync();
  expect([own.read(), shared.read()]).toEqual(['{"tok', OLD]);
  own.write('{}', 5);
  logins.sync();
  expect([own.read(), shared.read()]).toEqual([OLD, OLD]);
});

test("signing out in the person's home lasts, until a session signs in", () => {
  const { own, shared, logins } = homes();
  shared.write(OLD, 60);
  logins.start();
  shared.remove();
  logins.sync();
  logins.sync();
  expect([own.read(), shared.read()]).toEqual([undefined, undefined]);
  own.write(NEW);
  logins.sync();
  expect(shared.read()).toBe(NEW);
});
