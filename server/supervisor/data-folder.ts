import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { isDiskFullError, Refusal } from '../errors';
import { Layout } from '../protocol/layout';

export function findInstall(data: string): Layout | undefined {
  if (!existsSync(Layout.marker(data))) return undefined;
  const installId = readFileSync(Layout.marker(data), 'utf8').trim();
  if (!/^[0-9a-f]{6}$/.test(installId)) throw new Refusal('invalid', `${Layout.marker(data)} is damaged.`);
  return new Layout(realpathSync(data), installId);
}

/** Takes over only an empty folder, because `purge` removes all that is in it. */
export function openInstall(data: string): Layout {
  const existing = findInstall(data);
  if (existing) return existing;
  if (existsSync(Layout.restoring(data))) {
    throw new Refusal('conflict', `A restore into ${data} has not finished. If it was interrupted, run it again.`);
  }
  if (!claimEmpty(data)) {
    throw new Refusal('invalid', `${data} holds other files. Set AGENT_GUARD_DATA to a new or empty folder.`);
  }
  const installId = randomBytes(3).toString('hex');
  try {
    writeFileSync(Layout.marker(data), `${installId}\n`, { flag: 'wx' });
  } catch (error) {
    // An empty marker would look damaged to the next start.
    if (isDiskFullError(error)) rmSync(Layout.marker(data), { force: true });
    throw error;
  }
  return new Layout(realpathSync(data), installId);
}

/** Creates the folder if need be, and says whether it is empty. */
export function claimEmpty(folder: string): boolean {
  mkdirSync(folder, { recursive: true });
  return readdirSync(folder).every((name) => name === 'lost+found');
}

export function makeFolder(folder: string, mode: number, uid = 0, gid = uid): void {
  mkdirSync(folder, { recursive: true, mode });
  chownSync(folder, uid, gid);
  chmodSync(folder, mode);
}

/** The nearest folder above `file` that other accounts cannot pass through. */
export function privateAncestor(file: string): string | undefined {
  const parent = path.dirname(file);
  if (parent === file) return undefined;
  return statSync(parent).mode & 0o001 ? privateAncestor(parent) : parent;
}

export function secureFolders(layout: Layout): void {
  const closed = privateAncestor(layout.data);
  if (closed) {
    throw new Refusal(
      'invalid',
      `Agents' homes live in ${layout.data}, but other accounts cannot pass through ${closed}. Set AGENT_GUARD_DATA to a folder such as /var/lib/agent-guard.`,
    );
  }
  for (const folder of [layout.data, layout.runtimes, layout.agents]) makeFolder(folder, 0o755);
  for (const folder of [
    layout.homes,
    layout.sessionHomes,
    layout.checkpoints,
    layout.sessions,
    layout.run,
    layout.sandboxSockets,
  ])
    makeFolder(folder, 0o711);
  for (const folder of [layout.accounts, layout.bundles, layout.jobReplies]) makeFolder(folder, 0o700);
}
