import { chmodSync, existsSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { messageOf } from '@/guard/errors';
import { Refusal } from '../errors';
import { ROOT_ENVIRONMENT } from '../protocol/drop';
import { Layout } from '../protocol/layout';
import { run } from '../run';
import { lookUp } from './accounts';
import { claimEmpty, findInstall } from './data-folder';
import { removeTree, runAsRoot } from './host';

/** Keeps a child from writing on after this process was killed. */
const DIES_WITH_PARENT = ['setpriv', '--pdeathsig=KILL', '--'];
/** In these, a session's home records the folders that it has replaced or renamed. */
const OVERLAY_ATTRIBUTES = ['opaque', 'redirect'].map((name) => `--xattrs-include=trusted.overlay.${name}`);
const TAR = [...DIES_WITH_PARENT, 'tar', '--numeric-owner', '--force-local', '--xattrs', ...OVERLAY_ATTRIBUTES];
/** tar's status is 1 when a file changed as it was read, which is to be expected of a running session's. */
const ALLOW_CHANGES = [...DIES_WITH_PARENT, 'sh', '-c', '"$@"; [ $? -le 1 ]', 'sh'];
const SESSION_FILES = ['homes', 'session-homes', 'checkpoints'];
/** The folders that a backup holds, beside the install's marker. */
const FOLDERS = ['console', 'accounts', 'bundles', ...SESSION_FILES];

/** Safe while the console runs: SQLite itself makes the copy of the database. */
export async function backUp(layout: Layout, file: string, { homes }: { homes: boolean }): Promise<void> {
  await lockUntilExit(layout.console, 'Another backup of this install is running.');
  if (existsSync(file)) throw new Refusal('conflict', `${file} exists already.`);
  const draft = `${file}.partial`;
  const staging = path.join(layout.data, 'backup.partial');
  const removeDrafts = async (): Promise<void> => {
    rmSync(draft, { force: true });
    await removeTree(staging);
  };
  await removeDrafts();
  try {
    // It will hold the console's secret, so it is private from the start.
    writeFileSync(draft, '', { mode: 0o600, flag: 'wx' });
    mkdirSync(staging, { mode: 0o700 });
    const database = path.relative(layout.data, layout.database);
    mkdirSync(path.dirname(path.join(staging, database)), { mode: 0o700 });
    const db = new Database(layout.database, { fileMustExist: true });
    db.prepare('VACUUM INTO ?').run(path.join(staging, database));
    db.close();
    chmodSync(path.join(staging, database), 0o600);

    const parts = ['install-id', 'console/secret', 'accounts', 'bundles', ...(homes ? SESSION_FILES : [])];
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
    await removeDrafts();
  }
}

/** Only into an empty folder, so that it overwrites nothing. The next `serve` creates the accounts again. */
export async function restore(file: string, data: string): Promise<void> {
  mkdirSync(data, { recursive: true });
  await lockUntilExit(data, `Another restore into ${data} is running.`);
  await undoUnfinishedRestore(data);
  if (!claimEmpty(data)) {
    throw new Refusal(
      'conflict',
      `${data} is not empty. Move it aside, or remove the install with \`agent-guard purge\`.`,
    );
  }
  const staging = Layout.restoring(data);
  mkdirSync(staging, { mode: 0o700 });
  try {
    await runAsRoot(...TAR, '-xpf', file, '-C', staging).catch((error: unknown) => {
      throw new Refusal('invalid', `${file} cannot be read as a backup: ${messageOf(error)}`);
    });
    const unpacked = findInstall(staging);
    if (!unpacked || !existsSync(unpacked.database))
      throw new Refusal('invalid', `${file} is not a backup of Agent Guard.`);
    await refuseSecondCopy(unpacked.installId, data);
    for (const name of FOLDERS.filter((each) => existsSync(path.join(staging, each))))
      renameSync(path.join(staging, name), path.join(data, name));
    // The marker goes last, so that half an install is never taken for a whole one.
    renameSync(Layout.marker(staging), Layout.marker(data));
    await removeTree(staging);
  } finally {
    await undoUnfinishedRestore(data);
  }
}

/** The folder was empty when that restore began, so these folders are its own. */
async function undoUnfinishedRestore(data: string): Promise<void> {
  if (!existsSync(Layout.restoring(data)) || findInstall(data)) return;
  for (const name of FOLDERS) await removeTree(path.join(data, name));
  await removeTree(Layout.restoring(data));
}

/** The lock belongs to our descriptor and ends with this process, so what its holder finds half done is abandoned. */
async function lockUntilExit(folder: string, refusal: string): Promise<void> {
  await run(['flock', '--nonblock', '3'], { env: ROOT_ENVIRONMENT, extraStdio: [openSync(folder, 'r')] }).catch(() => {
    throw new Refusal('conflict', refusal);
  });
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
