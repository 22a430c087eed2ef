// The engine in process. To measure on your own commands, set BENCH_COMMANDS to a JSON-lines file of hook payloads.
// It is bundled first, as it is when shipped: loaded through tsx, the same code runs at less than half the speed.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json';

const outfile = path.join(import.meta.dirname, `../dist/engine-bench-${process.pid}.js`);
await build({
  entryPoints: [path.join(import.meta.dirname, 'engine-in-process.ts')],
  outfile,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies),
  banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
});
try {
  execFileSync(process.execPath, [outfile, ...process.argv.slice(2)], { stdio: 'inherit' });
} catch {
  process.exitCode = 1;
} finally {
  rmSync(outfile);
}
