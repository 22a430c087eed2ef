import { readdirSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { Layout } from '../protocol/layout';
import { isRoot } from '../settings';
import { removeAccounts } from './accounts';
import { removeTree } from './host';
import { removeSessionFiles, sessionIds } from './keepers';
import { killProcesses, titled } from './processes';

/** Ends the install's processes, then removes its accounts and data. Returns the accounts' names. */
export async function purge(layout: Layout): Promise<string[]> {
  if (isRoot()) await killProcesses(titled(layout.supervisorTitle));
  for (const id of sessionIds(layout)) await removeSessionFiles(layout, id);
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
