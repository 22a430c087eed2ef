import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** A throw-away Linux user with a private home, standing for the person who installs Agent Guard. */
export class TestUser {
  readonly name = `ag-test-${randomBytes(3).toString('hex')}`;
  readonly home = `/home/${this.name}`;
  readonly #sudoers = `/etc/sudoers.d/${this.name}`;

  constructor({ sudo = false } = {}) {
    execFileSync('useradd', ['--create-home', '--key', 'HOME_MODE=0700', this.name]);
    if (sudo) writeFileSync(this.#sudoers, `${this.name} ALL=(ALL) NOPASSWD: ALL\n`, { mode: 0o440 });
  }

  /** Gives them a Node of their own, as a version manager would. Returns its `bin` folder. */
  installNode(): string {
    const [from, to] = [path.resolve(process.execPath, '../..'), path.join(this.home, 'node')];
    execFileSync('mkdir', [to]);
    execFileSync('cp', ['-R', '--parents', 'bin/node', 'lib/node_modules/npm', to], { cwd: from });
    execFileSync('ln', ['-s', '../lib/node_modules/npm/bin/npm-cli.js', `${to}/bin/npm`]);
    execFileSync('chown', ['-R', `${this.name}:`, to]);
    return `${to}/bin`;
  }

  /** The start of a command that runs the rest as this user. */
  as(bin: string = path.dirname(process.execPath)): string[] {
    return [
      'setpriv',
      `--reuid=${this.name}`,
      `--regid=${this.name}`,
      '--init-groups',
      'env',
      '-C',
      this.home,
      `HOME=${this.home}`,
      `PATH=${bin}:/usr/bin:/bin`,
    ];
  }

  remove(): void {
    rmSync(this.#sudoers, { force: true });
    execFileSync('userdel', ['--force', '--remove', this.name], { stdio: 'pipe' });
  }
}
