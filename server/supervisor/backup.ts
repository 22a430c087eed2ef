import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../errors';
import type { Layout } from '../protocol/layout';
import { lookUp } from './accounts';
import { claimEmpty, findInstall } from './data-folder';
import { removeTree, runAsRoot } from './host';

const TAR = ['tar', '--numeric-owner', '--force-local'];
/** tar's status is 1 when a file changed as it was read, which is to be expected of a running session's. */
const ALLOW_CHANGES = ['sh', '-c', '"$@"; [ $? -le 1 ]', 'sh'];

/** Safe while the console runs: SQLite itself makes the copy of the database. */
export async function backUp(layout: Layout, file: string, { homes }: { homes: boolean }): Promise<void> {
  if (existsSync(file)) throw new Refusal('conflict', `${file} exists already.`);
  const draft = `${file}.partial`;
  // It will hold the console's secret, so it is private from the start.
  writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
  const staging = mkdtempSync(path.join(layout.data, 'backup-'));
  try {
    const database = path.relative(layout.data, layout.database);
    mkdirSync(path.dirname(path.join(staging, database)), { mode: 0o700 });
    const db = new Database(layout.database, { fileMustExist: true });
    db.prepare('VACUUM INTO ?').run(path.join(staging, database));
    db.close();
    chmodSync(path.join(staging, database), 0o600);

    const parts = ['install-id', 'console/secret', 'accounts', 'bundles', ...(homes ? ['homes'] : [])];
    const present = parts.filter((part) => existsSync(path.join(layout.data, part)));
    await runAsRoot(
      ...ALLOW_CHANGES,
      ...TAR,
      '--gzip',
      '--sparse',
      '-cf',
      draft,
      '-C',
      staging,
      'console',
      '-C',
      layout.data,
      ...present,
    );
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
    await removeTree(staging);
  }
}

/** Only into an empty folder, so that it overwrites nothing. The next `serve` creates the accounts again. */
export async function restore(file: string, data: string): Promise<void> {
  if (!claimEmpty(data)) {
    throw new Refusal(
      'conflict',
      `${data} is not empty. Move it aside, or remove the install with \`agent-guard purge\`.`,
    );
  }
  const staging = mkdtempSync(path.join(data, 'restore-'));
  try {
    await runAsRoot(...TAR, '-xpf', file, '-C', staging).catch((error: unknown) => {
      throw new Refusal('invalid', `${file} cannot be read as a backup: ${messageOf(error)}`);
    });
    const unpacked = findInstall(staging);
    if (!unpacked || !existsSync(unpacked.database))
      throw new Refusal('invalid', `${file} is not a backup of Agent Guard.`);
    await refuseSecondCopy(unpacked.installId, data);
    for (const name of readdirSync(staging)) renameSync(path.join(staging, name), path.join(data, name));
  } finally {
    await removeTree(staging);
  }
}

/** Two copies on one machine would share their accounts. */
async function refuseSecondCopy(installId: string, data: string): Promise<void> {
  const home = (await lookUp('passwd', `ag-${installId}-console`))?.home;
  const other = home && path.resolve(home, '../..');
  if (other && other !== data && findInstall(other)) {
    throw new Refusal(
      'conflict',
      `This install is still in ${other}. Restore it on another machine, or purge that copy first.`,
    );
  }
}
