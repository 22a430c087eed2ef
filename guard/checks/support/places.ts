import { covers, fixedPart, isWithin } from '../../shell/paths';
import { wordsOf } from '../../tables';
import type { World } from '../../world';

const TEMP_ROOTS = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/var/folders'];

/** A name, or a pattern with something of a name in it, unlike `*` and `.[!.]*`. */
export function isNamed(segment: string): boolean {
  return !/^!\(/.test(segment) && /[^*?.]/.test(segment.replace(/\[[^\][]*\]/g, ''));
}

/** Whether a pattern takes in all of a folder, where `below` is the part after that folder. */
export function takesAll(below: string): boolean {
  return !below.split('/').some(isNamed);
}

/** Whether a path is something with a name of its own in a folder for temporary files. In a sandbox, all that is there counts. */
export function isNamedTemp(path: string, world?: World): boolean {
  const own = world?.env.TMPDIR?.replace(/\/$/, '');
  const roots =
    own?.startsWith('/') && /te?mp|\/T$/i.test(own) && own !== world?.home ? [own, ...TEMP_ROOTS] : TEMP_ROOTS;
  const root = roots.find((folder) => isWithin(path, folder));
  if (!root) return false;
  const [first = '', ...rest] = path.slice(root.length + 1).split('/');
  if (!world?.isSandboxed && !isNamed(first === '**' ? (rest.at(-1) ?? '') : first)) return false;
  if (!world) return true;
  // An account's home may itself be in a temp folder.
  const inHome = isWithin(fixedPart(path), world.home) && !isWithin(root, world.home);
  return !inHome && !isWithin(path, world.workspace) && !covers(path, world.home) && !covers(path, world.workspace);
}

/** Below the home folder. Tools fill these again by themselves. */
const CACHES = `.npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .gradle/caches
  .m2/repository .ivy2/cache .cargo/registry .cargo/git go/pkg/mod .nuget/packages .composer/cache .pub-cache .ccache
  .terraform.d/plugin-cache Library/Developer/Xcode/DerivedData`;
/** Each tool has a folder of its own in these. */
const CACHE_ROOTS = ['.cache', 'Library/Caches'];

/** Whether a path is in one tool's cache. */
export function isCache(path: string, { home, workspace }: World): boolean {
  if (!isWithin(path, home) || isWithin(workspace, fixedPart(path))) return false;
  const below = path.slice(home.length + 1);
  const root = CACHE_ROOTS.find((folder) => isWithin(below, folder));
  if (!root) return [...wordsOf(CACHES)].some((folder) => isWithin(below, folder));
  // Hugging Face keeps its login beside its downloads.
  return !takesAll(below.slice(root.length)) && !/^\.cache\/huggingface(?:\/\*|\/token)?$/.test(below);
}

export function isAmongCaches(path: string, { home }: World): boolean {
  return CACHE_ROOTS.some((folder) => isWithin(path, `${home}/${folder}`));
}

/** Whether a path belongs to this job alone: it is in the workspace, or a named temp path. */
export function isLocal(path: string, world: World): boolean {
  return isWithin(path, world.workspace) || isNamedTemp(path, world);
}
