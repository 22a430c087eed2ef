// Runs every benchmark, or those named, each in its own process.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

const wanted = process.argv.slice(2);
for (const file of readdirSync('bench').filter((name) => name.endsWith('.bench.ts'))) {
  const name = file.replace('.bench.ts', '');
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  console.log(`\n${name}`);
  if (spawnSync('tsx', [`bench/${file}`], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
