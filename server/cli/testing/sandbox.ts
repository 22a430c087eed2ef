import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { join } from 'shlex';
import type { TestContext } from 'vitest';
import { AGENTS, type AgentId } from '@/guard/agents';
import { run } from '@/guard/hook/testing/run';

/** These tests run the built command. */
export const CLI = path.resolve('dist/cli.js');

type Options = Parameters<typeof run>[1];

/** A home with a project in it. The home's path is longer than a socket's address may be. */
export function sandbox({ onTestFinished }: TestContext) {
  const home = mkdtempSync(`/var/tmp/agent-guard's ${'long '.repeat(20)}`);
  const project = path.join(home, 'project');
  const state = path.join(home, '.local/state/agent-guard');
  const log = path.join(state, 'audit.jsonl');
  mkdirSync(project);
  execFileSync('git', ['init', '-q'], { cwd: project });

  const shell = (command: string, options: Options = {}) =>
    run(command, { cwd: project, ...options, env: { HOME: home, ...options.env } });
  const read = (file: string) => readFileSync(path.resolve(project, file), 'utf8');
  const residents = () =>
    readdirSync('/proc').flatMap((pid) => {
      try {
        return readlinkSync(`/proc/${pid}/cwd`) === state && read(`/proc/${pid}/comm`).startsWith('agent-guard')
          ? Number(pid)
          : [];
      } catch {
        return [];
      }
    });
  onTestFinished(() => {
    for (const pid of residents()) process.kill(pid, 'SIGKILL');
    rmSync(home, { recursive: true, maxRetries: 5 });
  });

  return {
    home,
    project,
    state,
    log,
    read,
    residents,
    shell,
    cli: (args: string[], options?: Options) => shell(join([process.execPath, CLI, ...args]), options),
    write(file: string, content: string | object) {
      mkdirSync(path.dirname(path.resolve(project, file)), { recursive: true });
      writeFileSync(
        path.resolve(project, file),
        typeof content === 'string' ? content : JSON.stringify(content, null, 2),
      );
    },
    payload: (command: string, more: object = {}) =>
      JSON.stringify({
        hook_event_name: 'PreToolUse',
        cwd: project,
        tool_name: 'Bash',
        tool_input: { command },
        ...more,
      }),
    entries: () =>
      existsSync(log)
        ? read(log)
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
    /** The command that `install` wired. */
    wired(agent: AgentId = 'claude'): string {
      const { hooks } = JSON.parse(read(AGENTS[agent].project.settingsFile));
      return Object.values<any>(hooks)[0].at(-1).hooks[0].command;
    },
  };
}

/** One rule for each action, firing on a command of that name. */
export const LADDER = {
  rules: ['monitor', 'nudge', 'ask', 'deny', 'block'].map((action) => ({
    id: `${action}-rule`,
    action,
    any: [`^${action}`],
    message: `Advice on ${action}.`,
  })),
};
