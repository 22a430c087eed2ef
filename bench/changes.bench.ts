// Changes and Delete's check in a checkout with a huge file, or very many, through a real install. Needs root.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { TestConsole } from '@/e2e/support/console';
import { millisecondsOf, report } from './report';

const CASES = {
  'one new file': 'echo new > new.txt',
  'an untracked file of 1 GB': 'truncate -s 1G huge',
  '200,000 untracked files':
    'rm huge; seq 0 199 | xargs mkdir; seq -w 0 199999 | sed -E "s|^0?0?(.+)(...)$|\\1/\\2|" | xargs touch',
  '200,000 committed files': 'git add --all; git -c user.name=B -c user.email=b@localhost commit -qm Many',
};

const app = await TestConsole.start();
try {
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  await app.owner.post(`${session.path}/stop`);
  const cwd = String((await session.view()).workspace);
  const { uid, gid } = statSync(cwd);
  for (const [name, script] of Object.entries(CASES)) {
    execFileSync('env', ['-i', 'PATH=/usr/bin:/bin', 'bash', '--norc', '-ec', script], { cwd, uid, gid });
    const time = (route: string): Promise<number> => millisecondsOf(() => app.owner.get(`${session.path}/${route}`));
    report(`Changes with ${name}`, await time('changes'), 'ms', { atMost: 5000 });
    report(`Unsaved work with ${name}`, await time('unsaved'), 'ms');
  }
} finally {
  await app.remove();
}
