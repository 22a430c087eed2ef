import headless from '@xterm/headless';
import { expect, test } from 'vitest';
import { leaveQueriesUnanswered } from './queries';

async function answersTo(output, prepare = (_terminal) => {}) {
  const terminal = new headless.Terminal({ allowProposedApi: true });
  const answers = [];
  prepare(terminal);
  terminal.onData((data) => answers.push(data));
  await new Promise<void>((resolve) => terminal.write(output, resolve));
  return answers;
}

test.each(['[c', '[>c', '[5n', '[6n', '[?6n', '[4$p', '[?2026$p', 'P$qm\x1b\\'])(
  'the mirror answers ESC %j, and a viewer does not',
  async (query) => {
    expect(await answersTo(`\x1b${query}`)).toHaveLength(1);
    expect(await answersTo(`\x1b${query}`, leaveQueriesUnanswered)).toEqual([]);
  },
);
