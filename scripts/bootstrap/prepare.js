import { existsSync } from 'node:fs';
import path from 'node:path';
import { buildStamp, packagesStamp } from './stamps.js';
import { step } from './steps.js';
import { ensureSystemPackages, TO_COMPILE, TO_ISOLATE, TO_RUN } from './system.js';

/**
 * Installs and builds whatever is missing or out of date.
 * @returns {Promise<void>}
 */
export async function prepare() {
  const packages = packagesStamp('.');
  await ensureSystemPackages({ ...TO_RUN, ...(!packages.isFresh && TO_COMPILE) });
  if (!packages.isFresh) {
    await ensureSystemPackages(TO_ISOLATE).catch(() => console.log('Going on without a sandbox.'));
    const nodeHome = path.resolve(process.execPath, '../..');
    await step('Installing npm packages', ['npm', 'ci', '--include=dev', '--ignore-scripts']);
    await step(
      'Compiling SQLite and the terminal driver (a minute or two)',
      ['npm', 'rebuild', 'better-sqlite3', 'node-pty', 'esbuild'],
      {
        JOBS: 'max',
        // With Node's own headers at hand, node-gyp need not download them.
        ...(existsSync(path.join(nodeHome, 'include/node/node.h')) && { npm_config_nodedir: nodeHome }),
      },
    );
    packages.save();
  }
  if (!buildStamp().isFresh) await step('Building', ['npm', 'run', 'build']);
}
