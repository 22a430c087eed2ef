import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT_ENVIRONMENT } from '../protocol/drop';

const EMPTIED = ['/etc/apt', '/var/lib/apt', '/var/lib/dpkg', '/var/cache/apt', '/var/log', '/mnt'];

test('apt follows HTTP_PROXY, keeps an edited conffile, and finishes an install that was cut short', () => {
  const output = execFileSync(
    'bwrap',
    [
      ...['--ro-bind', '/', '/', '--dev', '/dev', '--unshare-net'],
      ...EMPTIED.flatMap((folder) => ['--tmpfs', folder]),
      ...['--bind', '/tmp', '/tmp'],
      ...[process.execPath, '--import=tsx', path.join(import.meta.dirname, 'testing/apt-upgrade.ts')],
    ],
    { env: ROOT_ENVIRONMENT, encoding: 'utf8' },
  );
  expect(output.trim().split('\n')).toEqual([
    'sample 1, install ok installed: from version 1',
    'sample 2, install ok installed: edited',
    'sample 3, install ok installed: edited',
  ]);
});
