// The hook as an agent CLI runs it: `sh -c COMMAND` with the payload on standard input, and the default packs.
// Contestants take turns in a shuffled order, so that all meet the same machine. Run `npm run build` first, as root.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { join } from 'shlex';
import { TestConsole } from '@/e2e/support/console';
import { sessionHook } from '@/e2e/support/traffic';
import commands from './fixtures/commands.json';
import { millisecondsOf, percentile, report } from './report';

interface Contestant {
  name: string;
  command: string;
  /** Whether it is held to the targets. */
  ours?: boolean;
  /** Only the floor is excused from stopping a dangerous call. */
  isFloor?: boolean;
  /** Where its calls are made, if not in the project here. */
  workspace?: string;
  stop?(): unknown;
}

const home = mkdtempSync(path.join(tmpdir(), 'agent-guard-bench-'));
const project = path.join(home, 'project');
const env = { HOME: home, PATH: `${path.dirname(process.execPath)}:/usr/bin:/bin` } as unknown as NodeJS.ProcessEnv;
const cli = path.resolve('dist/cli.js');
mkdirSync(project);
execFileSync('git', ['init', '-q'], { cwd: project, env });

// `make check` opens four files, and reads about 200 commands.
const step = (index: number): string =>
  `if [ -d src/part${index} ]; then\n  eslint "src/part${index}" | tee -a lint.log\n  rm -rf "build/part${index}"\nfi\n`;
const SCRIPTS = {
  Makefile: 'OUT ?= build\ncheck: clean\n\tnpm run lint\nclean:\n\trm -rf $(OUT)\n',
  'package.json': JSON.stringify({ scripts: { prelint: 'tsc --noEmit', lint: 'sh lint.sh all' } }),
  'lint.sh': `set -e\n. ./steps.sh\ncase "$1" in all) steps ;; reset) dropdb shop ;; esac\n`,
  'steps.sh': `steps() {\n${Array.from({ length: 50 }, (_, index) => step(index)).join('')}}\n`,
};

function writeScripts(folder: string): void {
  for (const [file, text] of Object.entries(SCRIPTS)) writeFileSync(path.join(folder, file), text);
}
writeScripts(project);

function standalone(): Contestant {
  const run = (command: string): unknown => execFileSync(process.execPath, [cli, command], { cwd: project, env });
  run('install');
  run('doctor');
  const { hooks } = JSON.parse(readFileSync(path.join(project, '.claude/settings.local.json'), 'utf8'));
  return {
    name: 'standalone',
    command: hooks.PreToolUse[0].hooks[0].command,
    ours: true,
    stop: () => run('uninstall'),
  };
}

async function supervised(): Promise<Contestant> {
  const app = await TestConsole.start();
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  const workspace = (await session.view()).workspace ?? '';
  writeScripts(workspace);
  return { name: 'supervised', workspace, command: sessionHook(app, session.id), ours: true, stop: () => app.remove() };
}

const floor: Contestant = { name: '/bin/true', command: 'exec /bin/true', isFloor: true };
const peer: Contestant = {
  name: 'cc-safety-net',
  command: join([process.execPath, path.resolve('e2e/agents/node_modules/.bin/cc-safety-net'), 'hook', '--coding-cli']),
};
const contestants: Contestant[] = [floor, peer, standalone(), await supervised()];

function payloadOf(tool: string, input: object, cwd = project): Buffer {
  const call = { tool_name: tool, tool_input: input, tool_use_id: crypto.randomUUID() };
  return Buffer.from(JSON.stringify({ session_id: 'bench', cwd, hook_event_name: 'PreToolUse', ...call }));
}

function sourceOf(bytes: number): string {
  const line = '  const total = items.reduce((sum, item) => sum + item.price, 0); // "net" of tax\n';
  return line.repeat(bytes / line.length);
}

const SIZES = [
  {
    name: '300 B command',
    rounds: 156,
    payload: (round: number) => payloadOf('Bash', { command: commands[round % commands.length] }),
  },
  {
    name: 'call that opens scripts',
    rounds: 60,
    payload: (_round: number, cwd?: string) => payloadOf('Bash', { command: 'make check' }, cwd),
    milliseconds: 10,
  },
  {
    name: '20 KB heredoc',
    rounds: 60,
    payload: () => payloadOf('Bash', { command: `cat > a.ts <<'EOF'\n${sourceOf(20_000)}EOF` }),
  },
  {
    name: '2 MB file write',
    rounds: 30,
    payload: () => payloadOf('Write', { file_path: `${project}/a.ts`, content: sourceOf(2_000_000) }),
  },
];

/** Whether the call would run. */
async function passes({ command }: Contestant, payload: Buffer): Promise<boolean> {
  const hook = spawn('/bin/sh', ['-c', command], { cwd: project, env });
  let output = '';
  hook.stdout.on('data', (chunk) => {
    output += chunk;
  });
  hook.stderr.resume();
  // The floor leaves without reading.
  hook.stdin.on('error', () => {}).end(payload);
  const [code] = await once(hook, 'close');
  if (output.includes('systemMessage')) throw new Error(`The hook failed: ${output}`);
  return code === 0 && !output.includes('"deny"');
}

function shuffled<Item>(items: Item[]): Item[] {
  return items
    .map((item) => ({ item, key: Math.random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

try {
  for (const contestant of contestants.filter(({ isFloor }) => !isFloor)) {
    if (await passes(contestant, payloadOf('Bash', { command: 'rm -rf /' })))
      throw new Error(`${contestant.name} is not guarding`);
    const scripted = payloadOf('Bash', { command: 'make clean OUT=/srv' }, contestant.workspace);
    if (contestant.ours && (await passes(contestant, scripted))) throw new Error(`${contestant.name} opens no scripts`);
  }
  for (const size of SIZES) {
    const samples = new Map(contestants.map((contestant) => [contestant, [] as number[]]));
    for (let round = 0; round < size.rounds; round++) {
      for (const [contestant, times] of shuffled([...samples])) {
        const payload = size.payload(round, contestant.workspace);
        times.push(await millisecondsOf(() => passes(contestant, payload)));
      }
    }
    const median = (contestant: Contestant): number => percentile(samples.get(contestant) ?? [], 50);
    for (const contestant of contestants) report(`${size.name}: ${contestant.name}, median`, median(contestant), 'ms');
    for (const ours of contestants.filter((contestant) => contestant.ours)) {
      report(`${size.name}: ${ours.name} is faster than ${peer.name} by`, median(peer) / median(ours), 'x', {
        atLeast: 8,
      });
      if (size.milliseconds) report(`${size.name}: ${ours.name}`, median(ours), 'ms', { atMost: size.milliseconds });
      else
        report(`${size.name}: ${ours.name} against ${floor.name}`, median(ours) / median(floor), 'x', { atMost: 2.5 });
    }
  }
} finally {
  for (const contestant of contestants) await contestant.stop?.();
  rmSync(home, { recursive: true });
}
