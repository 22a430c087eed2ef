import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Git, gitFor } from './git';
import type { Shell } from './shell';

/** Where one session's files are in its account's home. */
export class SessionRepo {
  readonly workspace: string;
  readonly gitDir: string;
  readonly index: string;
  /** Our own notes. It is outside the checkout, so no push or clean reaches it. */
  readonly state: string;
  readonly git: Git;

  constructor(
    readonly shell: Shell,
    readonly home: string,
    readonly folder: string,
    /** The folder of its checkpoints, which is outside the home. */
    readonly store: string,
  ) {
    this.workspace = path.join(home, folder);
    this.gitDir = path.join(this.workspace, '.git');
    this.index = path.join(this.gitDir, 'index');
    this.state = path.join(home, '.local/state/agent-guard', path.basename(folder));
    this.git = gitFor(shell, this.gitDir, this.workspace);
  }

  /** A checkout that is still being made. */
  get draft(): string {
    return `${this.workspace}.new`;
  }

  get setUpMark(): string {
    return path.join(this.state, 'set-up');
  }

  mirror(projectId: string): string {
    return path.join(this.home, '.cache/agent-guard', `${projectId}.git`);
  }

  requireCheckout(): void {
    if (!existsSync(this.workspace))
      throw new Error("This session's checkout is gone. Resume the session to make a new one.");
    if (!existsSync(this.gitDir)) throw new Error(`${this.workspace} is no longer a git repository.`);
  }
}
