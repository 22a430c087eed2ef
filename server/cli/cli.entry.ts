// Each command is one file, loaded only when it runs.
import { Command, InvalidArgumentError, Option } from 'commander';
import { CLI_MANIFESTS } from '@/common/agents';
import { messageOf } from '@/guard/errors';
import { version } from '@/package.json';
import { printable } from './output';

function agentOption(): Option {
  return new Option('--agent <name>', 'the agent CLI').choices(CLI_MANIFESTS.map(({ id }) => id));
}

function rulesOption(): Option {
  return new Option('--rules <file>', 'a rules file, in place of AGENT_GUARD_RULES or the default packs');
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const program = new Command('agent-guard')
  .description('A guard before every tool call of a coding agent, and a console to run agents from.')
  .version(version)
  .showHelpAfterError('Add --help to see the usage.');

program
  .command('serve')
  .description('Run the console. Reads PORT, HOST, AGENT_GUARD_DATA and AGENT_GUARD_URL')
  .action(async () => (await import('./serve')).serve());

program
  .command('purge')
  .description("End this install's sessions, and remove its accounts and data")
  .option('--yes', 'really do it')
  .action(async (options) => (await import('./purge')).purge(options));

program
  .command('service')
  .description('Install and start a systemd unit that runs the console with the current settings')
  .option('--print', 'only print the unit')
  .action(async (options) => (await import('./service')).service(options));

program
  .command('backup')
  .description('Save the database, keys and homes to one file, while the console runs')
  .argument('<file>', 'a new .tar.gz file')
  .option('--no-homes', "leave out the accounts' homes, with their checkouts")
  .action(async (file, options) => (await import('./backup')).backup(file, options));

program
  .command('restore')
  .description('Unpack a backup into an empty data folder')
  .argument('<file>')
  .action(async (file) => (await import('./backup')).restore(file));

program
  .command('recover')
  .description("Print a link that resets a locked-out owner's password")
  .argument('[email]', 'which owner, if there are several')
  .action(async (email) => (await import('./recover')).recover(email));

program
  .command('install')
  .description('Wire the standalone hook into a project')
  .argument('[dir]', 'the project', '.')
  .addOption(agentOption().default('claude'))
  .addOption(rulesOption())
  .option('--db-reader', 'also add the read-only database sub-agent (Claude Code)')
  .action(async (dir, options) => (await import('./install')).install(dir, options));

program
  .command('uninstall')
  .description('Remove the hook from a project, and stop the resident')
  .argument('[dir]', 'the project', '.')
  .addOption(agentOption())
  .action(async (dir, options) => (await import('./uninstall')).uninstall(dir, options));

program
  .command('doctor')
  .description("Prove that a project's hook is live")
  .argument('[dir]', 'the project', '.')
  .action(async (dir) => (await import('./doctor')).doctor(dir));

program
  .command('checkpoints')
  .description('List the checkpoints of this session or project')
  .action(async () => (await import('./checkpoints')).checkpoints());

program
  .command('undo')
  .description('Put the files back as they were at a checkpoint: by default, before the last change')
  .usage('[checkpoint] [-- path...]')
  .argument(
    '[checkpoint...]',
    'an id from `agent-guard checkpoints`, then -- and any files or folders to restore alone',
  )
  .action(async (words) => (await import('./checkpoints')).undo(words));

program
  .command('check')
  .description('Validate rules files and run their examples')
  .argument('<files...>')
  .action(async (files) => (await import('./check')).check(files));

program
  .command('explain')
  .description('Show what a shell command would do, and which rules fire')
  .argument('<command>', 'the whole command, quoted; it is not run')
  .addOption(rulesOption())
  .action(async (command, options) => (await import('./explain')).explain(command, options));

program
  .command('replay')
  .description('Judge JSON lines of hook payloads, without running or logging them')
  .argument('<file>', 'the payloads, or - for standard input')
  .option('--json', 'print {decision, fired} for each')
  .addOption(agentOption().default('claude'))
  .addOption(rulesOption())
  .action(async (file, options) => (await import('./replay')).replay(file, options));

program
  .command('derive')
  .description('Suggest monitor rules for the commands that keep failing')
  .requiredOption('--from-log <files...>', 'Claude Code or Codex transcripts, JSON-lines logs, or folders of them')
  .option('--out <file>', 'write the candidates there, as a rules file')
  .addOption(rulesOption())
  .action(async (options) => (await import('./derive')).derive(options));

program
  .command('prune')
  .description('Report which rules to promote, review or remove. It edits nothing')
  .argument('[file]', 'a log, in place of AGENT_GUARD_AUDIT or the default')
  .option('--days <count>', 'the period to judge by', count, 30)
  .option('--json', 'print the report as JSON')
  .addOption(rulesOption())
  .action(async (file, options) => (await import('./prune')).prune(file, options));

const audit = program.command('audit').description("Read the standalone guard's log");
audit
  .command('verify')
  .description('Check the hash chain')
  .argument('[file]', 'a log, in place of AGENT_GUARD_AUDIT or the default')
  .action(async (file) => (await import('./audit')).verify(file));
audit
  .command('tail')
  .description('Show the last verdicts')
  .argument('[file]', 'a log, in place of AGENT_GUARD_AUDIT or the default')
  .option('-n, --lines <count>', 'how many', count, 20)
  .option('--json', 'print the entries as they are stored')
  .action(async (file, options) => (await import('./audit')).tail(file, options));

program
  .command('hook')
  .description('Judge one hook payload from standard input')
  .addOption(agentOption().default('claude').env('AGENT_GUARD_AGENT'))
  .addOption(new Option('--start <socket>', 'also start the resident').hideHelp())
  .action(async (options) => (await import('./hook')).hook(options));

// A reader such as `head` may leave early.
process.stdout.on('error', () => process.exit());

try {
  await program.parseAsync();
} catch (error) {
  console.error(`agent-guard: ${printable(messageOf(error))}`);
  process.exit(1);
}
