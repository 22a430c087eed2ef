import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, type TestConsole } from '@/e2e/support/console';
import { millisecondsOf, percentile, report, type Target } from '../report';
import { sampleRules } from './traffic';

const ROUNDS = 5;

function run(args: string[], env: NodeJS.ProcessEnv, cwd: string, input = ''): void {
  const command = [path.join(ROOT, 'bin/agent-guard.js'), ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { env, cwd, input, encoding: 'utf8' });
  if (status !== 0) throw new Error(`agent-guard ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
}

/** The commands that need no console, in a home of their own, with 500 rules. */
export async function timeStandaloneCommands(scratch: string): Promise<void> {
  const home = path.join(scratch, 'home');
  mkdirSync(home);
  const rules = sampleRules(500, new Date().toISOString().slice(0, 10));
  writeFileSync(path.join(home, 'rules.json'), JSON.stringify({ rules }));
  const tool_input = { command: rules[0]?.examples?.should_fire?.[0] };
  const payload = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input, cwd: home });
  writeFileSync(path.join(home, 'calls.jsonl'), `${payload}\n`.repeat(1000));
  writeFileSync(
    path.join(home, 'log.jsonl'),
    readFileSync(path.join(ROOT, 'guard/analytics/history/fixtures/claude.jsonl')),
  );
  const env: NodeJS.ProcessEnv = {
    PATH: process.env.PATH,
    NODE_ENV: 'production',
    HOME: home,
    AGENT_GUARD_RULES: path.join(home, 'rules.json'),
  };

  const time = async (line: string, rounds = ROUNDS, target?: Target): Promise<void> => {
    const times: number[] = [];
    while (times.length < rounds) times.push(await millisecondsOf(() => run(line.split(' '), env, home, payload)));
    report(`agent-guard ${line}${rounds > 1 ? ', median' : ''}`, percentile(times, 50), 'ms', target);
  };
  await time('--help', 21, { atMost: 100 });
  for (const line of ['hook', 'check rules.json', 'explain ls', 'replay calls.jsonl', 'derive --from-log log.jsonl'])
    await time(line);
  for (const line of ['prune', 'audit verify', 'audit tail', 'service --print']) await time(line);
  try {
    for (const line of ['install', 'doctor']) await time(line, 1);
  } finally {
    await time('uninstall', 1);
  }
}

/** The commands that work on an install. Each runs once. */
export async function timeConsoleCommands(name: string, app: TestConsole): Promise<void> {
  const time = async (command: string, work: () => unknown): Promise<void> =>
    report(`${name}: agent-guard ${command}`, await millisecondsOf(work), 'ms');
  await time('recover', () => app.cli('recover'));
  await app.stop();
  await time('serve, until it is running', () => app.serve());

  const file = path.join(app.scratch, 'backup.tar.gz');
  await time('backup', () => app.cli('backup', file));
  await app.stop();
  await time('purge', () => app.cli('purge', '--yes'));
  await time('restore', () => app.cli('restore', file));
  rmSync(file);
}
