// The guarded shell: each command goes through the same hook as Claude Code's Bash tool, and runs if allowed.

import { CommandReader } from './command-reader';
import { GuardedShell, say } from './guarded-shell';

process.title = 'ag-shell';
const { GUARDED_SHELL_HOOK: hookCommand = '', GUARDED_SHELL_LINES: firstLines = '', ...env } = process.env;
const shell = new GuardedShell(hookCommand, env as NodeJS.ProcessEnv);
const reader = new CommandReader(firstLines);

say('dim', 'Guarded shell: each line is checked as an agent’s command would be. Type exit to end the session.');
if (reader.hasWaiting) await shell.announce(firstLines);
for (let command = await reader.next(shell.prompt); command !== 'exit'; command = await reader.next(shell.prompt)) {
  if (command) await shell.run(command);
  if (!reader.hasWaiting) await shell.rest();
}
process.exit();
