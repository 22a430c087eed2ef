import { randomInt } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { Refusal } from '../errors';
import type { Account } from '../protocol/account';
import type { Layout } from '../protocol/layout';
import { NETWORK_VARIABLES, pickVariables } from '../settings';
import { makeFolder } from './data-folder';
import { type Host, runAsRoot } from './host';
import { killProcesses, ownedBy } from './processes';

/** Far above people's own ids, yet within the 65,536 that a container is usually given. */
const UID_RANGE = [40_000, 60_000] as const;

interface AccountRecord {
  name: string;
  uid: number;
  retired?: boolean;
}

/** A person's id, or one of the product's own two accounts. */
type Holder = 'console' | 'installer' | (string & {});

const changing = new Mutex();

/** Creates the holder's account, or creates it again with its recorded uid. It never adopts one. */
export function ensureAccount(layout: Layout, holder: Holder): Promise<Account> {
  return changing.runExclusive(async () => {
    const record = readRecord(layout, holder) ?? writeRecord(layout, holder, await newRecord(layout, holder));
    if (record.retired) throw new Refusal('forbidden', 'This person was removed, and their account is locked.');
    const account = accountOf(layout, record);
    if (!(await exists(account))) await create(account);
    for (const folder of [account.home, layout.checkpointsOf(account.name)]) makeFolder(folder, 0o700, account.uid);
    return account;
  });
}

/** Locks it for good and keeps its files. */
export function retireAccount(layout: Layout, holder: Holder): Promise<void> {
  return changing.runExclusive(async () => {
    const record = readRecord(layout, holder);
    if (!record) return;
    writeRecord(layout, holder, { ...record, retired: true });
    if (!(await exists(record))) return;
    await killProcesses(ownedBy(record.uid));
    await runAsRoot('usermod', '--lock', '--expiredate', '1', record.name);
  });
}

export function retiredAccount(layout: Layout, holder: Holder): Account | undefined {
  const record = readRecord(layout, holder);
  return record?.retired ? accountOf(layout, record) : undefined;
}

function accountOf(layout: Layout, { name, uid }: AccountRecord): Account {
  return { name, uid, home: path.join(layout.homes, name) };
}

export async function removeAccounts(layout: Layout): Promise<string[]> {
  const removed: string[] = [];
  for (const { name, uid } of allRecords(layout)) {
    if ((await lookUp('passwd', name))?.id === uid) {
      await killProcesses(ownedBy(uid));
      // Forced, because a container with no init may never reap the processes just killed.
      await runAsRoot('userdel', '--force', name);
      removed.push(name);
    }
    if ((await lookUp('group', name))?.id === uid) await runAsRoot('groupdel', name);
  }
  return removed;
}

/** What every program of an account starts with. Tools installed for the account land in its home and on its PATH. */
export function accountEnvironment({ runtime }: Host, { name, home }: Account): Record<string, string> {
  const own = ['.local/bin', '.cargo/bin', 'go/bin', '.bun/bin', '.deno/bin', '.local/share/pnpm'].map((bin) =>
    path.join(home, bin),
  );
  return {
    ...pickVariables(NETWORK_VARIABLES),
    HOME: home,
    USER: name,
    LOGNAME: name,
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    PATH: [...new Set([...own, path.dirname(runtime.node), '/usr/local/bin', '/usr/bin', '/bin'])].join(':'),
    NPM_CONFIG_PREFIX: path.join(home, '.local'),
    PNPM_HOME: path.join(home, '.local/share/pnpm'),
    GEM_HOME: path.join(home, '.local'),
  };
}

async function newRecord(layout: Layout, holder: Holder): Promise<AccountRecord> {
  const records = allRecords(layout);
  const name = `ag-${layout.installId}-${holder === 'console' || holder === 'installer' ? holder : records.length}`;
  for (;;) {
    const uid = randomInt(...UID_RANGE);
    const taken =
      records.some((record) => record.uid === uid) || (await lookUp('passwd', uid)) || (await lookUp('group', uid));
    if (!taken) return { name, uid };
  }
}

async function exists({ name, uid }: AccountRecord): Promise<boolean> {
  const holder = (await lookUp('passwd', name)) ?? (await lookUp('passwd', uid));
  if (holder && (holder.name !== name || holder.id !== uid)) {
    throw new Refusal(
      'conflict',
      `The account ${name} (uid ${uid}) clashes with ${holder.name} (uid ${holder.id}), which is not Agent Guard's.`,
    );
  }
  return holder !== undefined;
}

async function create({ name, uid, home }: Account): Promise<void> {
  const id = String(uid);
  if ((await lookUp('group', name))?.id !== uid) await runAsRoot('groupadd', '--gid', id, name);
  const options = [
    '--system',
    '--no-create-home',
    '--no-log-init',
    '--shell',
    '/usr/sbin/nologin',
    '--comment',
    'Agent Guard',
  ];
  await runAsRoot('useradd', ...options, '--uid', id, '--gid', id, '--home-dir', home, name);
}

export async function lookUp(
  table: 'passwd' | 'group',
  key: string | number,
): Promise<{ name: string; id: number; home?: string } | undefined> {
  // getent fails when there is no such entry.
  const [name, , id, , , home] = (await runAsRoot('getent', table, String(key)).catch(() => '')).split(':');
  return name ? { name, id: Number(id), home } : undefined;
}

function readRecord(layout: Layout, holder: Holder): AccountRecord | undefined {
  const file = path.join(layout.accounts, `${holder}.json`);
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

function writeRecord(layout: Layout, holder: Holder, record: AccountRecord): AccountRecord {
  const file = path.join(layout.accounts, `${holder}.json`);
  writeFileSync(`${file}.new`, JSON.stringify(record), { flush: true });
  renameSync(`${file}.new`, file);
  return record;
}

function allRecords(layout: Layout): AccountRecord[] {
  const files = existsSync(layout.accounts) ? readdirSync(layout.accounts) : [];
  return files.flatMap((file) => readRecord(layout, path.basename(file, '.json')) ?? []);
}
