import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { type CheckpointOptions, Checkpoints } from '../checkpoints';
import { localGit } from '../git';
import { join, onDisk } from '../paths';

const IDENTITY = {
  GIT_AUTHOR_NAME: 'A',
  GIT_AUTHOR_EMAIL: 'a@example.com',
  GIT_COMMITTER_NAME: 'A',
  GIT_COMMITTER_EMAIL: 'a@example.com',
};

/** A throw-away repository with a store beside it. */
export class TestCheckout {
  readonly top = mkdtempSync(`${tmpdir()}/agent-guard-checkpoints-`);
  readonly root = `${this.top}/checkout`;
  readonly folder = `${this.top}/store`;
  readonly env = { PATH: process.env.PATH, HOME: this.top, ...IDENTITY };
  checkpoints: Checkpoints;

  constructor(script = '', options: Partial<CheckpointOptions> = {}) {
    mkdirSync(this.root);
    this.sh(`git init -q --template= -b main\n${script}`);
    this.checkpoints = this.open(options);
  }

  open(options: Partial<CheckpointOptions> = {}) {
    return new Checkpoints({ root: this.root, folder: this.folder, git: localGit(this.env), watch: true, ...options });
  }

  sh(script: string) {
    return execFileSync('bash', ['-ec', script], { cwd: this.root, env: this.env as any, encoding: 'utf8' }).trim();
  }

  async save() {
    return (await this.checkpoints.save()).id;
  }

  async remove() {
    await this.checkpoints.close();
    rmSync(this.top, { recursive: true, force: true });
  }
}

/** Every path with its mode and a hash of its bytes. Git's objects only ever grow, so they are not compared. */
export function snapshot(root: string, folder = '', found: Record<string, string> = {}) {
  for (const name of readdirSync(onDisk(root, folder), 'latin1')) {
    const path = join(folder, name);
    if (path.endsWith('.git/objects')) continue;
    const file = onDisk(root, path);
    const stats = lstatSync(file);
    const mode = (stats.mode & 0o7777).toString(8);
    if (stats.isSymbolicLink()) found[path] = `link ${readlinkSync(file, 'latin1')}`;
    if (stats.isFile()) found[path] = `file ${mode} ${createHash('sha1').update(readFileSync(file)).digest('hex')}`;
    if (!stats.isDirectory()) continue;
    found[path] = `folder ${mode}`;
    snapshot(root, path, found);
  }
  return found;
}
