import path from 'node:path';
import type { Account } from '../protocol/account';
import type { OperationInput } from '../protocol/supervisor';
import type { SandboxDescription } from '../sandbox/description';
import { defaultLimits } from '../sandbox/limits/defaults';
import { ensureAccount, retiredAccount } from './accounts';
import { makeFolder } from './data-folder';
import { type Host, removeTree } from './host';

type Mounts = SandboxDescription['mounts'];

/** What the sandboxes of a session and of its jobs have in common. */
export function describeSandbox(
  { settings, layout, runtime, namespaces }: Host,
  id: string,
  account: Account,
  mounts: Pick<Mounts, 'home' | 'folder'> & Partial<Mounts>,
): SandboxDescription {
  const readable = [runtime.folder, layout.agents, ...(mounts.readable ?? [])];
  return {
    ...{ id, account, data: layout.data, installId: layout.installId },
    backEnd: namespaces ? 'namespaces' : 'account',
    network: namespaces ? { consoleUrl: settings.url, consolePort: settings.port } : undefined,
    mounts: { writable: [], replaced: [], ...mounts, readable },
    limits: defaultLimits(settings),
  };
}

/** Its parent is root's, so the account cannot put a link in its place. */
export function makeSessionHome({ layout }: Host, { name, uid }: Account, folder: string): void {
  const home = layout.sessionHome(name, folder);
  makeFolder(path.dirname(home), 0o750, 0, uid);
  makeFolder(home, 0o700, uid);
}

export async function removeSessionHome(
  { layout }: Host,
  { personId, folder }: OperationInput<'removeSessionHome'>,
): Promise<void> {
  const { name } = retiredAccount(layout, personId) ?? (await ensureAccount(layout, personId));
  await removeTree(layout.sessionHome(name, folder));
}
