import path from 'node:path';
import { explainFailedStart } from '../errors';
import { isRoot, readSettings } from '../settings';
import { serveAsRoot, serveWithoutRoot } from '../supervisor/serve';
import { rerunAsRoot } from './root';

export async function serve(): Promise<void> {
  const settings = readSettings();
  if (!isRoot()) await rerunAsRoot("to give each person's agents a Linux account of their own");
  const packageRoot = path.join(import.meta.dirname, '..');
  try {
    process.exit(await (isRoot() ? serveAsRoot : serveWithoutRoot)(settings, packageRoot));
  } catch (error) {
    throw explainFailedStart(error, settings.data);
  }
}
