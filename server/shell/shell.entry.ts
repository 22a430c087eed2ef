// The guarded shell: each line goes through the same hook as Claude Code's Bash tool, and runs if allowed.
import { GuardedShell, say } from './guarded-shell';
import { LineReader } from './line-reader';

process.title = 'ag-shell';
const { GUARDED_SHELL_HOOK: hookCommand = '', GUARDED_SHELL_LINES: firstLines = '', ...env } = process.env;
const shell = new GuardedShell(hookCommand, env as NodeJS.ProcessEnv);
const reader = new LineReader(firstLines);

say('dim', 'Guarded shell: each line is checked as an agent’s command would be. Type exit to end the session.');
if (reader.hasWaiting) await shell.announce(firstLines);
for (let line = await reader.next(shell.prompt); line !== 'exit'; line = await reader.next(shell.prompt)) {
  if (line) await shell.run(line);
  if (!reader.hasWaiting) await shell.rest();
}
process.exit();
