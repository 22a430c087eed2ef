// Plain JavaScript with no packages, because it runs before any is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { isInRange } from './node-version.js';

export const isRoot = process.getuid?.() === 0;

/**
 * The start of a command that runs the rest as root. The variables to keep are named, because sudo-rs ignores `-E`.
 * @param {string[]} variables
 * @returns {string[]}
 */
export function asRoot(variables) {
  return isRoot ? [] : ['sudo', `--preserve-env=${variables.join(',')}`];
}

/**
 * Runs a command, showing only its title and the time it takes. Its output is shown if it fails.
 * @param {string} title
 * @param {string[]} command
 * @param {Record<string, string>} [env]
 * @returns {Promise<void>}
 */
export async function step(title, [program = '', ...args], env = {}) {
  const begun = Date.now();
  const elapsed = () => `${Math.round((Date.now() - begun) / 1000)} s`;
  const { isTTY } = process.stdout;
  process.stdout.write(`${title}… `);
  const ticker = setInterval(() => process.stdout.write(isTTY ? `\r${title}… ${elapsed()}` : '.'), isTTY ? 1000 : 5000);

  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  /** @type {Buffer[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  const [code] = await once(child, 'close').finally(() => clearInterval(ticker));
  console.log(`${isTTY ? `\r${title}… ` : ' '}${code === 0 ? `done in ${elapsed()}` : 'failed'}`);
  if (code !== 0) throw new Error(Buffer.concat(output).toString().slice(-6000));
}

/**
 * Runs a script's work from the project's root, and ends with a message in place of a stack trace.
 * @param {() => Promise<void>} work
 * @returns {Promise<void>}
 */
export async function main(work) {
  try {
    const { engines } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
    if (!isInRange(process.versions.node, engines.node))
      throw new Error(`Agent Guard needs Node ${engines.node}, not ${process.version}.`);
    process.chdir(`${import.meta.dirname}/../..`);
    await work();
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exit(1);
  }
}
