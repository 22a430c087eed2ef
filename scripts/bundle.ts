// Bundles every `*.entry.ts` into dist/. Chunks stay flat, so `import.meta.dirname` is dist/ in all of them.
import { cpSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import manifest from '../package.json';

const sources = ['guard', 'server'].flatMap((folder) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => path.join(folder, file)),
);

rmSync('dist', { recursive: true, force: true });
await Promise.all(
  // One build per program, so that none loads code that only another needs.
  sources
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => {
      const name = path.basename(file, '.entry.ts');
      return build({
        entryPoints: { [name]: file },
        outdir: 'dist',
        chunkNames: `${name}-[name]-[hash]`,
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        target: 'node20',
        minifyWhitespace: true,
        minifySyntax: true,
        loader: { '.md': 'text' },
        // Its default build loads its own files in a way that no bundler can follow.
        alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
        external: Object.keys(manifest.dependencies),
        // Bundled CommonJS libraries still call `require` for Node's own modules.
        banner: {
          js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);",
        },
      });
    }),
);
for (const file of sources.filter((source) => /\.(pl|conf)$/.test(source))) cpSync(file, `dist/${path.basename(file)}`);
