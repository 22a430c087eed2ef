import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { Mutex } from 'async-mutex';
import { findAgent } from '@/guard/agents';
import { Refusal } from '../errors';
import { asUser } from '../protocol/drop';
import { currentLink } from '../protocol/installed-agents';
import type { OperationInput, OperationResults } from '../protocol/supervisor';
import { run } from '../run';
import { accountEnvironment, ensureAccount } from './accounts';
import { makeFolder } from './data-folder';
import { type Host, removeTree, runAsRoot } from './host';
import { sessionRecords } from './keepers';
import { removeUnused, shareReadOnly } from './runtime';

const npmLock = new Mutex();

/** npm runs as an account of its own and runs no package script. Root only takes the files over. */
export function installAgent(
  host: Host,
  input: OperationInput<'installAgent'>,
  progress: (text: string) => void,
): Promise<OperationResults['installAgent']> {
  return npmLock.runExclusive(async () => {
    const { layout } = host;
    const adapter = findAgent(input.agent);
    if (!adapter) throw new Refusal('not_found', 'There is no such agent.');
    const { cli, supervised } = adapter;
    const installer = await ensureAccount(layout, 'installer');
    const draft = path.join(installer.home, 'draft');
    const cache = path.join(installer.home, 'cache');
    const wanted = `${cli.npmPackage}@${input.version === 'tested' ? cli.testedVersion : 'latest'}`;
    try {
      progress(`Downloading ${wanted}`);
      const flags = [
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
        '--no-update-notifier',
        '--cache',
        cache,
        '--prefix',
        draft,
      ];
      await run([...asUser(installer.uid), 'npm', 'install', ...flags, wanted], {
        env: accountEnvironment(host, installer),
      });

      const { version } = JSON.parse(
        readFileSync(path.join(draft, 'node_modules', cli.npmPackage, 'package.json'), 'utf8'),
      );
      if (!/^\d[\w.+-]*$/.test(version)) throw new Error(`${wanted} has an unreadable version.`);
      progress(`Checking that ${version} starts`);
      await run([...asUser(installer.uid), ...supervised.command(draft), '--version'], {
        env: accountEnvironment(host, installer),
      });

      progress('Sharing it with the accounts');
      const link = currentLink(layout, input.agent);
      const prefix = path.join(link, '..', version);
      makeFolder(path.dirname(link), 0o755);
      await shareReadOnly(draft);
      if (!existsSync(prefix)) await runAsRoot('mv', '--no-target-directory', draft, prefix);
      rmSync(`${link}.new`, { force: true });
      symlinkSync(version, `${link}.new`);
      renameSync(`${link}.new`, link);
      await removeUnused(path.dirname(link), [prefix, ...sessionRecords(layout).map((record) => record.agentPrefix)]);
      return { version };
    } finally {
      await removeTree(installer.home);
    }
  });
}
