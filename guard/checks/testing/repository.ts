import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { compilePolicy, judge } from '../../engine';
import { DEFAULT_PACKS } from '../../rules/expand';
import { localWorld } from '../../world';

export const DEFAULT_POLICY = compilePolicy({ extends: DEFAULT_PACKS, rules: [] });

/** A home in the temp folder, as a supervised account's may be, with a clean repository on a feature branch. */
export function cleanRepository() {
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), 'guard-checks-')));
  const workspace = path.join(home, 'project');
  const env = { HOME: home, PATH: process.env.PATH };
  const write = (file: string, text = 'text\n') => {
    mkdirSync(path.dirname(path.resolve(workspace, file)), { recursive: true });
    writeFileSync(path.resolve(workspace, file), text);
  };
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: workspace,
      env,
      stdio: 'pipe',
    }).toString();
  write('.gitignore', 'build/\ndist/\nnode_modules/\n.env\n.venv/\n');
  for (const file of ['README.md', 'src/index.ts', '.env.example']) write(file);
  git('init', '-b', 'main');
  git('add', '-A');
  git('commit', '-m', 'Start');
  git('switch', '-c', 'feature/x');

  const world = localWorld({ workspace, home, env, protectedPaths: [path.join(home, 'guard/rules.json')] });
  const judgeTool = (tool: string, input: Record<string, unknown>, policy = DEFAULT_POLICY) =>
    judge({ tool, input, cwd: workspace }, policy, world);
  return {
    home,
    workspace,
    world,
    write,
    git,
    judgeTool,
    judge: (command: string, policy = DEFAULT_POLICY) => judgeTool('Bash', { command }, policy),
    remove: () => rmSync(home, { recursive: true, force: true }),
  };
}

/** The same, in the middle of work: a stash, an edit, an untracked file, build output and secrets. */
export function busyRepository() {
  const repository = cleanRepository();
  repository.write('src/index.ts', 'stashed\n');
  repository.git('stash');
  repository.write('src/index.ts', 'edited\n');
  const files =
    'src/untracked.ts build/out.o dist/app.js node_modules/dep/index.js .env .venv/pyvenv.cfg ../Documents/notes.txt ../.npmrc';
  for (const file of files.split(' ')) repository.write(file);
  return repository;
}
