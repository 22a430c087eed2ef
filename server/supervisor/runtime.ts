import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { Layout } from '../protocol/layout';
import { sha256 } from '../secrets';
import { privateAncestor } from './data-folder';
import { type Runtime, removeTree, runAsRoot } from './host';

const OWN_FILES = ['package.json', 'dist', 'out', 'prisma/migrations'];
/** What a native addon needs only to be compiled. */
const BUILD_LEFTOVERS = /\/(deps|obj|obj\.target|prebuilds|third_party)$|\.(a|map)$/;

/** The checkout, and even Node, may sit in a private home, where nothing can be loaded after the drop from root. */
export async function ensureRuntime(layout: Layout, packageRoot: string): Promise<Runtime> {
  const folder = path.join(layout.runtimes, fingerprint(packageRoot));
  const ownNode = realpathSync(process.execPath);
  const nodeIsShared = /^\/(usr|opt|nix)\//.test(ownNode) && statSync(ownNode).uid === 0 && !privateAncestor(ownNode);
  if (!existsSync(folder)) {
    const draft = `${folder}.new`;
    await removeTree(draft);
    for (const name of OWN_FILES) cpSync(path.join(packageRoot, name), path.join(draft, name), { recursive: true });
    copyDependencies(packageRoot, path.join(draft, 'node_modules'));
    if (!nodeIsShared) copyNode(ownNode, path.join(draft, 'node'));
    await shareReadOnly(draft);
    renameSync(draft, folder);
  }
  return { folder, node: nodeIsShared ? ownNode : path.join(folder, 'node/bin/node') };
}

export async function shareReadOnly(folder: string): Promise<void> {
  await runAsRoot('chown', '-R', '--no-dereference', '0:0', folder);
  await runAsRoot('chmod', '-R', 'u=rwX,go=rX,ug-s', folder);
}

function fingerprint(packageRoot: string): string {
  const stamps = ['package.json', 'dist/cli.js', 'out/404.html'].map(
    (name) => statSync(path.join(packageRoot, name)).ctimeMs,
  );
  return sha256([packageRoot, process.execPath, process.version, ...stamps].join()).slice(0, 12);
}

function copyDependencies(from: string, modules: string): void {
  const manifest = path.join(from, 'package.json');
  const { dependencies = {} } = JSON.parse(readFileSync(manifest, 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const target = path.join(modules, name);
    const source = createRequire(manifest)
      .resolve.paths(name)
      ?.map((parent) => path.join(parent, name))
      .find(existsSync);
    if (!source || existsSync(target)) continue;
    cpSync(source, target, {
      recursive: true,
      dereference: true,
      filter: (file) => !BUILD_LEFTOVERS.test(file.slice(source.length)),
    });
    copyDependencies(realpathSync(source), modules);
  }
}

/** With npm and the headers, which agents need for their own projects. */
function copyNode(node: string, prefix: string): void {
  const source = path.resolve(node, '../..');
  mkdirSync(path.join(prefix, 'bin'), { recursive: true });
  cpSync(node, path.join(prefix, 'bin/node'));
  for (const part of ['lib/node_modules/npm', 'include/node'].filter((name) => existsSync(path.join(source, name)))) {
    cpSync(path.join(source, part), path.join(prefix, part), { recursive: true, verbatimSymlinks: true });
  }
  // Some builds, such as conda's, keep their libraries beside them.
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  for (const library of sharedObjects.filter((file) => path.normalize(file).startsWith(`${source}/lib/`))) {
    cpSync(realpathSync(library), path.join(prefix, path.relative(source, library)));
  }
  for (const name of ['npm', 'npx'])
    symlinkSync(`../lib/node_modules/npm/bin/${name}-cli.js`, path.join(prefix, 'bin', name));
}

/** Removes the copies in `parent` that are not among those in use. */
export async function removeUnused(parent: string, inUse: (string | undefined)[]): Promise<void> {
  for (const entry of readdirSync(parent, { withFileTypes: true })) {
    const folder = path.join(parent, entry.name);
    if (entry.isDirectory() && !inUse.includes(folder)) await removeTree(folder);
  }
}
