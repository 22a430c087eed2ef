import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const SOURCES = [
  'app',
  'common',
  'components',
  'guard',
  'server',
  'public',
  'prisma/schema',
  'scripts',
  'package.json',
  'package-lock.json',
  'next.config.mjs',
];

/** Remembers what something was made from, so that it is made again only when that changes. */
export class Stamp {
  /**
   * @param {string} file
   * @param {string[]} inputs Files and folders.
   */
  constructor(file, inputs) {
    const files = inputs.flatMap((input) =>
      statSync(input).isDirectory()
        ? readdirSync(input, { recursive: true, encoding: 'utf8' }).map((name) => path.join(input, name))
        : input,
    );
    // Native addons are compiled for one version of Node.
    const hash = createHash('sha256').update(process.versions.modules);
    for (const name of files.sort()) if (statSync(name).isFile()) hash.update(name).update(readFileSync(name));
    this.file = file;
    this.digest = hash.digest('hex');
  }

  /** @returns {boolean} */
  get isFresh() {
    return existsSync(this.file) && readFileSync(this.file, 'utf8') === this.digest;
  }

  /** @returns {void} */
  save() {
    writeFileSync(this.file, this.digest);
  }
}

/** @returns {Stamp} */
export function buildStamp() {
  return new Stamp('dist/.stamp', SOURCES);
}

/**
 * @param {string} folder
 * @returns {Stamp}
 */
export function packagesStamp(folder) {
  return new Stamp(path.join(folder, 'node_modules/.stamp'), [path.join(folder, 'package-lock.json')]);
}
