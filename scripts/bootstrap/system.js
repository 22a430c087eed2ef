import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { APT_GET, aptVariables } from '../../server/apt.js';
import { asRoot, isRoot, step } from './steps.js';

/** Each command or file, and the Debian package that brings it. @typedef {Record<string, string>} Needs */

export const TO_COMPILE = { make: 'make', 'g++': 'g++', python3: 'python3' };
export const TO_RUN = {
  git: 'git',
  perl: 'perl-base',
  setpriv: 'util-linux',
  useradd: 'passwd',
  '/etc/ssl/certs/ca-certificates.crt': 'ca-certificates',
};
/** Sessions run without these, on their accounts alone. */
export const TO_ISOLATE = { bwrap: 'bubblewrap', nft: 'nftables', ip: 'iproute2' };

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isPresent(name) {
  const folders = [...(process.env.PATH ?? '').split(':'), '/usr/sbin', '/sbin'];
  return folders.some((folder) => existsSync(path.resolve(folder, name)));
}

/** @returns {boolean} */
export function canBeRoot() {
  return (
    isRoot || spawnSync('sudo', process.stdin.isTTY ? ['true'] : ['-n', 'true'], { stdio: 'inherit' }).status === 0
  );
}

/**
 * @param {Needs} needs
 * @returns {Promise<void>}
 */
export async function ensureSystemPackages(needs) {
  const missing = [...new Set(Object.entries(needs).flatMap(([name, apt]) => (isPresent(name) ? [] : [apt])))];
  if (missing.length === 0) return;
  if (!isRoot) console.log(`Installing ${missing.join(', ')} needs root.`);
  if (!isPresent('apt-get') || !canBeRoot())
    throw new Error(`Install these packages, then try again: ${missing.join(' ')}`);

  const env = aptVariables();
  /** @type {(title: string, command: string[]) => Promise<void>} */
  const rootStep = (title, command) => step(title, [...asRoot(Object.keys(env)), ...command], env);
  // One unreachable source fails the update, though the others may have all that is needed.
  await rootStep('Updating the package lists', [...APT_GET, 'update']).catch((error) => console.error(error.message));
  await rootStep(`Installing ${missing.join(', ')}`, [...APT_GET, 'install', '--no-install-recommends', ...missing]);
}
