import path from 'node:path';
import { isRoot, readSettings } from '../settings';
import { backUp, restore as unpack } from '../supervisor/backup';
import { findInstall } from '../supervisor/data-folder';
import { rerunAsRoot } from './root';

export async function backup(file: string, options: { homes: boolean }): Promise<void> {
  if (!isRoot()) await rerunAsRoot('to read its data');
  const { data } = readSettings();
  const layout = findInstall(data);
  if (!layout) throw new Error(`There is no install in ${data}. Set AGENT_GUARD_DATA if it is elsewhere.`);
  await backUp(layout, path.resolve(file), options);
  console.log(`Saved ${file}. It holds the key to everyone's stored values, so keep it private.`);
}

export async function restore(file: string): Promise<void> {
  if (!isRoot()) await rerunAsRoot('to give the files back to their accounts');
  const { data } = readSettings();
  await unpack(path.resolve(file), data);
  console.log(`Restored into ${data}. Start the console, then install the agent CLIs again in Settings → Agents.`);
}
