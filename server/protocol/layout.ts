import path from 'node:path';

/**
 * In a session's mounts, where the keeper has the whole data folder. The agent does not. It is one mount, because a
 * checkpoint keeps git's large files as hard links, which cannot cross from one mount to another.
 */
export const KEEPER_DATA_MOUNT = '/run/agent-guard-data';

/** Where one install keeps everything. docs/architecture.md says who may read each. */
export class Layout {
  constructor(
    readonly data: string,
    readonly installId: string,
  ) {}

  static marker(data: string): string {
    return path.join(data, 'install-id');
  }

  /** Where `restore` unpacks a backup. */
  static restoring(data: string): string {
    return path.join(data, 'restore.partial');
  }

  get console(): string {
    return path.join(this.data, 'console');
  }
  get database(): string {
    return path.join(this.console, 'agent-guard.db');
  }
  get secret(): string {
    return path.join(this.console, 'secret');
  }
  get accounts(): string {
    return path.join(this.data, 'accounts');
  }
  get homes(): string {
    return path.join(this.data, 'homes');
  }
  get sessionHomes(): string {
    return path.join(this.data, 'session-homes');
  }
  /** What a session has changed in its home. `folder` is its checkout's. */
  sessionHome(account: string, folder: string): string {
    return path.join(this.sessionHomes, account, path.basename(folder));
  }
  get checkpoints(): string {
    return path.join(this.data, 'checkpoints');
  }
  checkpointsOf(account: string): string {
    return path.join(this.checkpoints, account);
  }
  get runtimes(): string {
    return path.join(this.data, 'runtimes');
  }
  get agents(): string {
    return path.join(this.data, 'agents');
  }
  get bundles(): string {
    return path.join(this.data, 'bundles');
  }
  get sessions(): string {
    return path.join(this.data, 'sessions');
  }

  /** Sockets live in /run, because their paths must be short. */
  get run(): string {
    return `/run/agent-guard-${this.installId}`;
  }
  get supervisorSocket(): string {
    return path.join(this.run, 'supervisor.sock');
  }
  /** Within the 15 characters that Linux keeps of a process's name. */
  get supervisorTitle(): string {
    return `ag-serve-${this.installId}`;
  }
  get keeperSocket(): string {
    return path.join(this.run, 'console/keepers.sock');
  }
  get jobReplies(): string {
    return path.join(this.run, 'jobs');
  }

  get sandboxSockets(): string {
    return path.join(this.run, 'sandboxes');
  }

  sandboxSocket(id: string): string {
    return path.join(this.sandboxSockets, id);
  }

  jobReply(id: string): string {
    return path.join(this.jobReplies, id);
  }

  session(id: string): SessionPaths {
    const folder = path.join(this.sessions, id);
    const run = path.join(this.run, id);
    return {
      folder,
      record: path.join(folder, 'record.json'),
      journal: path.join(folder, 'journal.jsonl'),
      log: path.join(folder, 'keeper.log'),
      snapshot: path.join(folder, 'guardrails.json'),
      bundle: path.join(folder, 'repository.bundle'),
      tmp: path.join(folder, 'tmp'),
      overlayWork: path.join(folder, 'overlay-work'),
      run,
      // Gemini CLI ignores settings below any folder that is not root's alone, as the data folder's parents may be.
      wiring: path.join(run, 'wiring'),
      hookSocket: path.join(run, 'hook.sock'),
      commandSocket: path.join(run, 'commands.sock'),
      ghSocket: path.join(run, 'gh.sock'),
      ghConfig: path.join(run, 'gh'),
      bin: path.join(run, 'bin'),
    };
  }
}

export type SessionPaths = Record<
  | 'folder'
  | 'record'
  | 'journal'
  | 'log'
  | 'snapshot'
  | 'wiring'
  | 'bundle'
  | 'tmp'
  | 'overlayWork'
  | 'run'
  | 'hookSocket'
  | 'commandSocket'
  | 'ghSocket'
  | 'ghConfig'
  | 'bin',
  string
>;
