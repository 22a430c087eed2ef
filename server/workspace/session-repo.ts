import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { type Git, gitFor } from './git';
import type { Shell } from './shell';

/** Relative to a home: our notes on each session, and the mirrors of projects. */
export const STATE = '.local/state/agent-guard';
export const MIRRORS = '.cache/agent-guard';

/** It exists while a checkout is being made. It is in the store, since the checkout is then emptied. */
export function unfinishedMarkOf(store: string): string {
  return path.join(store, 'checking-out');
}

/** In a sandbox the folder is a mount, and so is there even when the checkout is not. */
export function hasCheckout(workspace: string, store: string): boolean {
  return existsSync(workspace) && readdirSync(workspace).length > 0 && !existsSync(unfinishedMarkOf(store));
}

/** Where one session's files are in its account's home. */
export class SessionRepo {
  readonly workspace: string;
  /** The same folder, on the mount that holds the store, since hard links cannot cross mounts. */
  readonly storedWorkspace: string;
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
    storedHome: string = home,
  ) {
    this.workspace = path.join(home, folder);
    this.storedWorkspace = path.join(storedHome, folder);
    this.gitDir = path.join(this.workspace, '.git');
    this.index = path.join(this.gitDir, 'index');
    this.state = path.join(home, STATE, path.basename(folder));
    this.git = gitFor(shell, this.gitDir, this.workspace);
  }

  get setUpMark(): string {
    return path.join(this.state, 'set-up');
  }

  mirror(projectId: string): string {
    return path.join(this.home, MIRRORS, `${projectId}.git`);
  }

  requireCheckout(): void {
    if (!hasCheckout(this.workspace, this.store))
      throw new Error("This session's checkout is gone. Resume the session to make a new one.");
    if (!existsSync(this.gitDir)) throw new Error(`${this.workspace} is no longer a git repository.`);
  }
}
