// Checkpoints against a shadow repository, in this process, and then the hook and the keeper in a real install. Needs root.
import { execFileSync } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { quote } from 'shlex';
import { eventually, type SessionHandle } from '@/e2e/support/client';
import { TestConsole } from '@/e2e/support/console';
import { Checkpoints } from '@/guard/checkpoints/checkpoints';
import { localGit } from '@/guard/checkpoints/git';
import { hookCommand } from '@/guard/hook/command';
import { millisecondsOf, percentile, report } from './report';

const CASES = [
  { name: '1,000 files', files: 1000, installed: false },
  { name: '1,000 files and node_modules', files: 1000, installed: true },
  { name: '100,000 files', files: 100_000, installed: false },
];
const ROUNDS = 25;
const CALLS = 40;
const MB = 1024 * 1024;

const fileAt = (index: number): string => `src/${Math.floor(index / 1000)}/${Math.floor(index / 20)}/${index}.js`;
const sh = (script: string, cwd: string): Buffer => execFileSync('sh', ['-ec', script], { cwd });

function makeRepository(folder: string, files: number): void {
  for (let index = 0; index < files; index++) {
    mkdirSync(path.dirname(path.join(folder, fileAt(index))), { recursive: true });
    writeFileSync(path.join(folder, fileAt(index)), randomBytes(600).toString('hex').replace(/.{60}/g, '$&\n'));
  }
  writeFileSync(path.join(folder, '.gitignore'), 'node_modules\n');
  const commit = 'git -c user.name=A -c user.email=a@example.com -c gc.auto=0 commit -qm Start';
  sh(`git init -q; git -c core.bigFileThreshold=1 add -A; ${commit}; git repack -adq --window=0`, folder);
}

/** What `npm install` made for this very project. */
const install = (checkout: string): Buffer => sh(`cp -al ${quote(path.resolve('node_modules'))} .`, checkout);

async function raceShadowRepository(name: string, top: string, root: string, files: number): Promise<void> {
  const env = { PATH: process.env.PATH, GIT_DIR: `${top}/shadow`, GIT_WORK_TREE: root } as unknown as NodeJS.ProcessEnv;
  const shadow = (): void => {
    for (const args of [['add', '-A'], ['write-tree']]) execFileSync('git', args, { cwd: root, env });
  };
  sh(`git init -q --bare shadow; echo ${quote(root)}/.git/objects > shadow/objects/info/alternates`, top);
  shadow();
  const checkpoints = new Checkpoints({ root, folder: `${top}/store`, git: localGit(process.env), watch: true });
  const edit = (): void => appendFileSync(path.join(root, fileAt(randomInt(files))), `// ${randomInt(1e9)}\n`);
  report(`${name}: the first checkpoint`, await millisecondsOf(() => checkpoints.save()), 'ms');

  // One after the other, because starting a process slows this one for a while afterwards.
  const timeRounds = async (save: () => unknown): Promise<number[]> => {
    // Git reads again every file that is as new as its index.
    await setTimeout(1100);
    await save();
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (let count = 0; count < 3; count++) edit();
      times.push(await millisecondsOf(save));
    }
    return times;
  };
  const ours = await timeRounds(() => checkpoints.save());
  const theirs = await timeRounds(shadow);
  report(`${name}: three changed files, median`, percentile(ours, 50), 'ms');
  report(`${name}: a shadow repository, median`, percentile(theirs, 50), 'ms');
  report(`${name}: times as fast`, percentile(theirs, 50) / percentile(ours, 50), '×', { atLeast: 15 });
  report(`${name}: a full scan`, await millisecondsOf(() => checkpoints.save({ full: true })), 'ms');

  const size = (): number =>
    readdirSync(`${top}/store`).reduce((sum, file) => sum + statSync(`${top}/store/${file}`).size, 0);
  const before = size();
  for (let count = 0; count < 1000; count++) {
    edit();
    await checkpoints.save();
  }
  report(`${name}: the store grew, with 1,000 small edits`, (size() - before) / MB, 'MB', { atMost: 20 });
  await checkpoints.close();
}

/**
 * An agent that edits three files in each call. It times the hook before and after each, and also around a call of a
 * tool that only reads, which is the hook without checkpoints. Times are in microseconds.
 */
const agentScript = (hook: string, cwd: string, files: number): string => `
timed() {
  local begun=\${EPOCHREALTIME/./}
  /bin/sh -c ${quote(hook)} <<< '{"cwd":"${cwd}","hook_event_name":"'$1'","tool_name":"'$2'","tool_use_id":"'$2$n$pause'","tool_input":{"command":"sh edit"}}' > /dev/null
  echo "$pause $2 $(( \${EPOCHREALTIME/./} - begun ))"
}
for pause in 1 0; do for n in $(seq ${CALLS}); do for tool in Read Bash; do
  timed PreToolUse $tool
  [[ $tool == Read ]] || for _ in 1 2 3; do i=$((SRANDOM % ${files})); echo // $n >> src/$((i / 1000))/$((i / 20))/$i.js; done
  timed PostToolUse $tool
  (( pause == 0 )) || read -t 1
done; done; done`;

async function timeSession(name: string, app: TestConsole, session: SessionHandle, files: number): Promise<void> {
  const { layout } = app;
  const cwd = (await session.view()).workspace as string;
  const shim = path.join(layout.runtimes, readdirSync(layout.runtimes)[0] ?? '', 'dist/shim.pl');
  const hook = hookCommand({ shim, socket: layout.session(session.id).hookSocket });
  // From outside the session, so that the guarded shell's own call is not running meanwhile.
  const output = execFileSync('bash', ['-c', `exec 0<> <(:); ${agentScript(hook, cwd, files)}`], {
    cwd,
    encoding: 'utf8',
  });
  const p95 = (kind: string): number =>
    percentile(
      output.split('\n').flatMap((line) => (line.startsWith(kind) ? Number(line.split(' ')[2]) / 1000 : [])),
      95,
    );
  report(`${name}: the hook without a checkpoint, p95`, p95('1 Read'), 'ms');
  report(`${name}: added with a second between calls, p95`, p95('1 Bash') - p95('1 Read'), 'ms', { atMost: 2 });
  const backToBack = Math.max(p95('0 Bash'), p95('0 Read'));
  report(`${name}: added back to back, p95`, backToBack - p95('1 Read'), 'ms', { atMost: 50 });

  const memory = readFileSync(`/proc/${await app.keeperPid(session.id)}/status`, 'utf8');
  const megabytes = (field: string): number => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(memory)?.[1]) / 1024;
  report(`${name}: the keeper's private memory`, megabytes('RssAnon'), 'MB', { atMost: 60 });

  const call = (await session.events('tool_call')).findLast(({ changes }) => changes);
  const route = `${session.path}/checkpoints/${call?.checkpoint}`;
  const until = call?.changes?.after;
  report(
    `${name}: the list of checkpoints`,
    await millisecondsOf(() => app.owner.get(`${session.path}/checkpoints`)),
    'ms',
  );
  report(`${name}: a call's diff`, await millisecondsOf(() => app.owner.get(`${route}?until=${until}`)), 'ms');
  report(`${name}: undoing a call`, await millisecondsOf(() => app.owner.post(`${route}/restore`, { until })), 'ms');
}

const app = await TestConsole.start();
try {
  for (const [index, { name, files, installed }] of CASES.entries()) {
    if (process.argv[2] && process.argv[2] !== String(index)) continue;
    const top = mkdtempSync(path.join(app.scratch, 'case-'));
    const root = path.join(top, 'checkout');
    makeRepository(root, files);
    if (installed) install(root);
    await raceShadowRepository(name, top, root, files);

    const session = await app.owner.launch({ projectId: await app.addProject(`case-${index}`, root) });
    await eventually('the first checkpoint', async () => (await session.view()).checkpoints, 600_000);
    if (installed) install((await session.view()).workspace as string);
    await timeSession(name, app, session, files);
    await app.owner.request('DELETE', `${session.path}?force=true`);
    rmSync(top, { recursive: true });
  }
} finally {
  await app.remove();
}
