import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { NETWORK_VARIABLES, pickVariables, SETTING_NAMES } from '../settings';

/** Runs this same command again through sudo, and exits as it does. Returns only if sudo is not to be had. */
export async function rerunAsRoot(why: string): Promise<void> {
  const prompt = `Agent Guard needs root ${why}.\n[sudo] password for %u: `;
  const ask = process.stdin.isTTY ? ['--prompt', prompt] : ['--non-interactive'];
  if (spawnSync('sudo', [...ask, 'true'], { stdio: process.stdin.isTTY ? 'inherit' : 'ignore' }).status !== 0) return;

  // By name, so that a proxy's password does not show in `ps`. Node by its path, which sudo's PATH may lack.
  const names = Object.keys(pickVariables([...SETTING_NAMES, ...NETWORK_VARIABLES]));
  const kept = names.length > 0 ? [`--preserve-env=${names.join(',')}`] : [];
  const sudo = spawn('sudo', [...kept, process.execPath, ...process.argv.slice(1)], { stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => sudo.kill(signal));
  const [code] = await once(sudo, 'exit');
  process.exit(code ?? 1);
}
