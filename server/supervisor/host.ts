import { ROOT_ENVIRONMENT } from '../protocol/drop';
import type { Layout } from '../protocol/layout';
import { run } from '../run';
import type { Settings } from '../settings';

/** A root-owned copy of this version that every account can read. */
export interface Runtime {
  folder: string;
  node: string;
}

/** What every job knows of this machine. */
export interface Host {
  settings: Settings;
  layout: Layout;
  runtime: Runtime;
  namespaces: boolean;
  /** The folder of the control group that is delegated to the supervisor, if one is. */
  controlGroup?: string;
}

export function runAsRoot(...command: string[]): Promise<string> {
  return run(command, { env: ROOT_ENVIRONMENT, timeoutMs: 0 });
}

/** coreutils' `rm` is not fooled by links that an account swaps in meanwhile, as Node's can be. */
export async function removeTree(folder: string): Promise<void> {
  await runAsRoot('rm', '-rf', '--one-file-system', '--', folder);
}
