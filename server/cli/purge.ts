import { statSync } from 'node:fs';
import { counted } from '@/common/text';
import { isRoot, readSettings } from '../settings';
import { findInstall } from '../supervisor/data-folder';
import { purge as purgeInstall } from '../supervisor/purge';
import { rerunAsRoot } from './root';

export async function purge({ yes }: { yes?: boolean }): Promise<void> {
  const { data } = readSettings();
  const layout = findInstall(data);
  if (!isRoot() && (!layout || statSync(data).uid === 0)) {
    await rerunAsRoot('to remove its Linux accounts');
    if (layout) throw new Error(`Only root can remove ${data}.`);
  }
  if (!layout) return console.log(`There is no install in ${data}. Set AGENT_GUARD_DATA if it is elsewhere.`);
  if (!yes) {
    throw new Error(
      `This ends every session, and removes the accounts, their files and all data in ${data}. Add --yes to do it.`,
    );
  }
  const accounts = await purgeInstall(layout);
  console.log(`Removed ${data} and ${counted(accounts.length, 'Linux account')}.`);
}
