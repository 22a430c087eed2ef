// A clone and a push of 200 MB, through a session's gateway and straight to the same server. They take turns, so that
// both meet the same machine. Run `npm run build` first, as root.
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { TestConsole } from '@/e2e/support/console';
import { attempt } from '@/guard/errors';
import { GIT_TOKEN, startGitServer } from '@/server/workspace/testing/git-server';
import { percentile, report } from './report';

const ROUNDS = 3;
/** Two hundred files that do not compress, already packed: git then has the least work of its own. */
const PREPARE = `
for n in $(seq 200); do head -c 1000000 /dev/urandom > $n.bin; done
git -c core.compression=0 add . && git commit -qm Large && git repack -adq --window=0 && rm *.bin`;
/** Runs the rest, and adds its milliseconds to a file. */
const TIMED = 'name=$1; shift; begun=$(date +%s%3N); "$@" && echo $(($(date +%s%3N) - begun)) >> $name.ms';
const DIRECT = `unset GIT_CONFIG_PARAMETERS; exec git -c 'http.extraHeader=Authorization: Basic ${btoa(`x:${GIT_TOKEN}`)}' "$@"`;

const server = await startGitServer({ 'timed.sh': TIMED, 'prepare.sh': PREPARE, 'direct.sh': DIRECT });
// Without namespaces, so that both ways can start in the session, at the same priority.
const app = await TestConsole.start({ namespaces: false });

try {
  const { owner } = app;
  await owner.post('/api/account/git/tokens', { server: server.url, token: GIT_TOKEN });
  const projectId = await app.addProject('large', server.url);
  for (let n = 0; n < 10; n++)
    await owner.put(`/api/projects/${projectId}/variables/KEY_${n}`, { value: crypto.randomUUID() });
  const session = await owner.launch({ projectId });
  await session.waitForState('idle');
  const { branch, workspace } = (await session.view()) as { branch: string; workspace: string };

  let lines = 0;
  const inSession = async (line: string): Promise<void> => {
    await session.type(`${line}; echo ended-$((${++lines}))\r`);
    await session.waitForScreen(`ended-${lines}\n`);
  };
  const forgetPush = (): void => {
    server.git('update-ref', '-d', `refs/heads/${branch}`);
    rmSync(`${server.folder}/.git/objects/pack`, { recursive: true });
  };
  const keeper = readdirSync('/proc').find((pid) =>
    attempt(() => readFileSync(`/proc/${pid}/comm`, 'utf8') === 'ag-keeper\n' && isKeeperOf(pid, workspace)),
  );
  const peakMb = (): number =>
    Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${keeper}/status`, 'utf8'))?.[1]) / 1000;

  await inSession('sh prepare.sh');
  const before = peakMb();
  for (let round = 0; round < ROUNDS; round++) {
    for (const [way, git] of Object.entries({ direct: 'sh direct.sh', gateway: 'git' })) {
      await inSession(`sh timed.sh push-${way} ${git} push -q ${server.url} HEAD`);
      await inSession(`sh timed.sh clone-${way} ${git} clone -q --bare ${server.url} clone; rm -rf clone`);
      forgetPush();
    }
  }

  for (const work of ['clone', 'push']) {
    const [plain = 0, guarded = 0] = ['direct', 'gateway'].map((way) => {
      const times = readFileSync(path.join(workspace, `${work}-${way}.ms`), 'utf8')
        .trim()
        .split('\n');
      if (times.length !== ROUNDS) throw new Error(`A ${work} failed: ${way}`);
      const median = percentile(times.map(Number), 50);
      report(`A ${work} of 200 MB: ${way}`, median, 'ms');
      return median;
    });
    report(`What the gateway adds to a ${work}`, (guarded / plain - 1) * 100, '%', { atMost: 20 });
  }
  report("Growth of the keeper's peak memory", peakMb() - before, 'MB', { atMost: 100 });
} finally {
  await app.remove();
  await server.close();
}

function isKeeperOf(pid: string, workspace: string): boolean {
  return statSync(`/proc/${pid}/task`).uid === statSync(workspace).uid;
}
