import { expect, test, vi } from 'vitest';
import { typeFirstPrompt } from './first-prompt';

vi.mock('node:timers/promises', () => ({ setTimeout: () => new Promise(setImmediate) }));

/** Types into a CLI that shows `screen` at first, and `echo` of whatever it is given. */
function launch(prompt: string, { screen = 'ready', echo = (data: string) => data, hasHeard = true } = {}) {
  const cli = {
    screen,
    typed: [] as string[],
    status: { setInitial: vi.fn() },
    liveness: { hasHeard, missedStart: vi.fn() },
  };
  const type = (data: string) => {
    cli.typed.push(data);
    cli.screen += echo(data);
  };
  const done = typeFirstPrompt({
    promptBox: { reportsAtStart: true, isReady: (shown) => shown.startsWith('ready') },
    prompt,
    terminal: { text: () => cli.screen, type },
    status: cli.status,
    liveness: cli.liveness,
  });
  return { cli, done };
}

test.each([
  ['Fix the test', 'Fix the test '],
  ['# Plan\r\n\tfirst 👩‍💻', '# Plan\n\tfirst 👩‍💻 '],
  ['!id', 'Task: !id '],
  ['  /logout', 'Task: /logout '],
  ['\u200b\u3164!id', 'Task: !id '],
  ['\u200d!id', 'Task: \u200d!id '],
  ['a\x1b[201~\x15\r!id', 'a[201~\n!id '],
])('%j is pasted as plain text', async (prompt, pasted) => {
  const { cli, done } = launch(prompt);
  await done;
  expect(cli.typed).toEqual([`\x1b[200~${pasted}\x1b[201~`, '\r']);
});

test('nothing is typed into a login screen, and the prompt follows the login', async () => {
  const { cli, done } = launch('Fix the test', { screen: 'Paste the code:', echo: () => '[Pasted text #1]' });
  await vi.waitFor(() => expect(cli.status.setInitial).toHaveBeenCalledWith('needs_you', expect.any(String)), 20_000);
  expect(cli.typed).toEqual([]);
  cli.screen = 'ready';
  await done;
  expect(cli.typed).toHaveLength(2);
});

test('the prompt waits for a hook that has not reported', async () => {
  const { cli, done } = launch('Fix the test', { hasHeard: false });
  await vi.waitFor(() => expect(cli.status.setInitial).toHaveBeenCalledWith('needs_you', expect.any(String)), 20_000);
  expect(cli.liveness.missedStart).toHaveBeenCalled();
  expect(cli.typed).toEqual([]);
  cli.liveness.hasHeard = true;
  await done;
  expect(cli.typed).toHaveLength(2);
});

test('a paste that the CLI dropped is made again, and sent once', async () => {
  let pastes = 0;
  const { cli, done } = launch('Fix the test', { echo: (data) => (++pastes > 1 ? data : '') });
  await done;
  expect(cli.typed.map((data) => data.includes('Fix the test'))).toEqual([true, true, false]);
});

test('Enter is not pressed when a dialog took the paste, even if the same words are on screen', async () => {
  const { cli, done } = launch('Fix the test', { screen: 'ready\n> Fix the test', echo: () => '\n1. Yes' });
  await done;
  expect(cli.typed).not.toContain('\r');
  expect(cli.status.setInitial).toHaveBeenCalledWith('needs_you', 'The prompt was not sent');
});
