// A person writes `migrations/` or `example.com`. A CLI sends `/home/mia/shop/migrations/1.sql` or a whole address.

import { posix } from 'node:path';
import { expandHome, isWithin, resolvePath } from '../shell/paths';
import type { World } from '../world';

export const PATH_FIELD = /^(?:file_|notebook_)path$/;

export function absolutePath(file: string, cwd: string, world: World): string {
  return resolvePath(resolvePath(world.workspace, cwd), expandHome(file, world.home));
}

/** From the workspace, and from the home folder. */
export function shortPaths(file: string, world: World): string[] {
  // A CLI reports its folder with symbolic links resolved.
  const root = isWithin(file, world.workspace) ? world.workspace : world.realPath(world.workspace);
  const relative = posix.relative(root, file);
  return [
    relative,
    ...(isWithin(file, root) ? [`./${relative}`] : []),
    ...(isWithin(file, world.home) ? [`~${file.slice(world.home.length)}`] : []),
  ];
}

/** As a rule should name it, since each session has a workspace of its own. */
export function portablePath(file: string, cwd: string, world: World): string {
  const absolute = absolutePath(file, cwd, world);
  return isWithin(absolute, world.workspace) ? posix.relative(world.workspace, absolute) : absolute;
}

/** Without its scheme, and without `www.` too. */
export function shortAddresses(url: string): string[] {
  const bare = url.replace(/^[a-z]+:\/\/(?:[^/?#@]*@)?/i, '').replace(/^[^/?#]*/, (host) => host.toLowerCase());
  return [bare, bare.replace(/^www\./, '')];
}
