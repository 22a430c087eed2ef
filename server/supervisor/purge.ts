import { readdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../errors';
import { Layout } from '../protocol/layout';
import { isRoot } from '../settings';
import { removeAccounts } from './accounts';
import { removeTree } from './host';
import { removeSessionFiles, sessionIds } from './keepers';
import { findProcesses, killProcesses, procFile, titled } from './processes';

export const UNIT = 'agent-guard.service';

/** Ends the install's processes, then removes its accounts and data. Returns the accounts' names. */
export async function purge(layout: Layout): Promise<string[]> {
  const isSupervisor = titled(layout.supervisorTitle);
  if (findProcesses(isSupervisor).some((pid) => procFile(pid, 'cgroup').includes(`/${UNIT}`))) {
    throw new Refusal('conflict', `systemd would start it again. First run: systemctl disable --now ${UNIT}`);
  }
  if (isRoot()) await killProcesses(isSupervisor);
  for (const id of sessionIds(layout)) await removeSessionFiles({ layout }, id);
  const accounts = await removeAccounts(layout);
  await removeTree(layout.run);

  // The marker goes last, so that a purge that was cut short can be run again.
  const marker = Layout.marker(layout.data);
  for (const name of readdirSync(layout.data)) {
    const entry = path.join(layout.data, name);
    if (entry !== marker && name !== 'lost+found') await removeTree(entry);
  }
  await removeTree(marker);
  try {
    rmdirSync(layout.data);
  } catch {
    // A mount point stays, empty.
  }
  return accounts;
}
