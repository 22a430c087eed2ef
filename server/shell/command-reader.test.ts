import { expect, test, vi } from 'vitest';
import { CommandReader } from './command-reader';

vi.spyOn(console, 'log').mockImplementation(() => {});

async function commandsIn(lines: string) {
  const reader = new CommandReader(lines);
  const commands = [];
  while (reader.hasWaiting) commands.push(await reader.next('$ '));
  return commands;
}

test.each([
  "cat > notes.txt <<'EOF'\ntouch a\n\n  exit\nit's not EOF\nEOF",
  'cat <<-END\n\ttouch a\n\tEND',
  'cat <<A <<B\nB\nA\ntouch a\nB',
  "cat <<'FÏN'\ntouch a\nFÏN",
  'git commit -m "$(cat <<EOF\ntouch a\nEOF\n)"',
  "echo 'one\n\ntouch a'",
  'echo `\nls`',
  'echo one \\\n  two; \\\n  ls',
  'true &&\n  ls |\n  wc',
  'if false; then\n  touch a\nfi',
  'for a in 1 2\ndo\n  echo $a\ndone',
  'case a in\n  b) touch a ;;\nesac',
  'f() {\n  touch a\n}',
  'list=(\n  a\n)',
  '[[ a &&\n  b ]]',
  "ls # it's a comment \\",
  'echo \\\\',
  'echo $((1 << 2)) <<< EOF',
  'fi unexpected EOF',
])('%j is one command', async (command) => {
  expect(await commandsIn(`pwd\n\n${command}\nls\n`)).toEqual(['pwd', command, 'ls']);
});

test('a command that the launch leaves unfinished is handed over whole', async () => {
  expect(await commandsIn("echo 'one\ntouch a")).toEqual(["echo 'one\ntouch a"]);
});
