import { expect, test } from 'vitest';
import { Recorder } from './recorder';

const KEY = 'plain0words1with2no3known4shape';
const recorder = new Recorder([KEY], []);
const screenOf = (text, ansi = text) => recorder.screen({ text, ansi, cols: 20, rows: 4 });

test.each([
  ['on one row', `is ${KEY}.`],
  ['over indented rows', `is ${KEY.slice(0, 9)}\n     ${KEY.slice(9, 20)}\n     ${KEY.slice(20)}.`],
  ['inside a frame', `is ${KEY.slice(0, 15)} │\n│ ${KEY.slice(15)}.`],
])('a stored value %s is masked', (_, text) => {
  expect(screenOf(text)).toMatchObject({ text: 'is [redacted].', ansi: 'is [redacted].' });
});

test('a screen keeps its colours unless they could hide a secret', () => {
  expect(screenOf('fine', '\x1b[31mfine').ansi).toBe('\x1b[31mfine');
  expect(screenOf(KEY, `${KEY.slice(0, 5)}\x1b[31m${KEY.slice(5)}`).ansi).toBe('[redacted]');
});

test('the end of a secret that has partly scrolled off is masked', () => {
  const text = `${KEY.slice(10)}\nnext`;
  const screen = recorder.screen({ text, ansi: text, cols: 20, rows: 2 }, `gone\n${KEY.slice(0, 10)}\n${text}`);
  expect(screen).toMatchObject({ text: '[redacted]\nnext', ansi: '[redacted]\r\nnext' });
});

test('a short password that a shell has quoted is masked across rows', () => {
  const text = String.raw`+ psql 'it'\''s$a`.concat(`\n  -pw' shop`);
  expect(new Recorder(["it's$a-pw"], []).screenText(text)).toBe("+ psql '[redacted]' shop");
});
