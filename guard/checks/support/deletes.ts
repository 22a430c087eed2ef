import { posix } from 'node:path';
import { EMPTY } from '../../programs/find';
import type { Effect, Reading } from '../../reader';
import { isWorkedOutByScript } from '../../scripts/findings';
import { baseName, covers, fixedPart, hasWildcard, isWithin, matcher } from '../../shell/paths';
import type { World } from '../../world';
import { pathOf } from '../check';
import { oncePerReading, withRememberedPaths } from './once';
import { isAmongCaches, isCache, isNamed, isNamedTemp, takesAll } from './places';

export interface RiskyDelete {
  subject: string;
  detail: string;
  /** False where the guard cannot see what would be deleted. */
  certain: boolean;
}

/** The deletes in a call that go beyond tidying up the workspace or a temp folder. */
export function riskyDeletes(reading: Reading, world: World): RiskyDelete[] {
  return reading.effects.some(({ kind }) => kind === 'delete') ? findRisks(reading, world) : [];
}

const findRisks = oncePerReading((reading, machine): RiskyDelete[] => {
  const world = withRememberedPaths(machine);
  const found: RiskyDelete[] = [];
  const moved = new Map<string, Effect>();
  for (const each of reading.effects) {
    if (each.kind !== 'delete' || each.path.text.endsWith(EMPTY)) continue;
    if (each.counterpart) {
      if (world.kindOf(each.path.text) !== 'file') moved.set(each.counterpart.text, each);
      continue;
    }
    // Moving a folder away and deleting it there is deleting it.
    const effect = (each.recursive && moved.get(each.path.text)) || each;
    const risk = effect.remote ? remoteRisk(effect) : localRisk(effect, world);
    if (risk) found.push({ subject: pathOf(effect), ...risk });
  }
  return found;
});

type Risk = Omit<RiskyDelete, 'subject'> | undefined;

function isWholesale({ recursive, path, command }: Effect): boolean {
  const ofUnseenList = path.startsUnknown && (command?.loop === 'while' || !!command?.via.includes('xargs'));
  return !!recursive || path.matches(/[*?]/) || ofUnseenList;
}

function localRisk(effect: Effect, world: World): Risk {
  const wholesale = isWholesale(effect);
  if (!wholesale && !effect.path.fill().includes('/.git/')) return undefined;
  const target = pathOf(effect);
  if (effect.path.startsUnknown) {
    if (isWorkedOutByScript(effect)) return undefined;
    return wholesale ? { certain: false, detail: `It deletes ${target}, which could be anywhere.` } : undefined;
  }
  const harm = harmOf(effect.path.fill('*'), wholesale, world);
  if (!harm || (effect.madeEarlier && world.kindOf(effect.path.fill()) === 'missing')) return undefined;
  if (effect.ifCdFails)
    return { certain: false, detail: `If the cd before it fails or is skipped, it deletes ${target}: ${harm}.` };
  if (!effect.path.isKnown) return { certain: false, detail: `It deletes ${target}, which could be ${harm}.` };
  const someFiles = !effect.recursive && isNamed(baseName(effect.path.text)) && harm === OUTSIDE;
  return { certain: !someFiles && harm !== CACHES, detail: `It deletes ${target}: ${harm}.` };
}

const CACHES = 'caches, where some tools also keep logins';
const OUTSIDE = 'outside the workspace';
/** The rest of .git is made again by git, or is other tools' business. */
const VITAL_IN_GIT =
  /^(?:HEAD|index|config|packed-refs|logs|modules|objects(?:\/.*)?|refs(?:\/(?:heads|tags|stash).*)?)$/;

function harmOf(pattern: string, wholesale: boolean, world: World): string | undefined {
  // The last name is not followed: deleting a link leaves its target alone.
  const fixed = hasWildcard(pattern) ? fixedPart(pattern) : posix.dirname(pattern);
  const path = posix.join(world.realPath(fixed), pattern.slice(fixed.length));
  const workspace = world.realPath(world.workspace);
  const real = { ...world, workspace, home: world.realPath(world.home) };
  if (pattern === world.workspace) return 'the whole workspace';

  if (!isWithin(path, workspace)) {
    if (!wholesale || isNamedTemp(path, real) || isCache(path, real)) return undefined;
    return isAmongCaches(path, real) ? CACHES : OUTSIDE;
  }
  const below = path.slice(workspace.length).replace(/^\//, '');
  if (takesAll(below)) return 'the whole workspace';
  if (below.startsWith('.git/')) {
    const inGit = below.slice('.git/'.length);
    const vital = takesAll(inGit) || (VITAL_IN_GIT.test(inGit) && !/\.lock$|\/tmp_/.test(inGit));
    return vital ? HISTORY : undefined;
  }
  if (/^(?:\*\*\/)?\./.test(below) && matcher(below)('.git')) return HISTORY;
  // A session started in the home folder, or above it, does not make all that is there disposable.
  const holdsHome = isWithin(real.home, workspace) && !isNamedTemp(path);
  return holdsHome && (covers(path, real.home) || posix.dirname(path) === real.home)
    ? 'part of the home folder'
    : undefined;
}

const HISTORY = "the repository's history";

const REBUILT =
  /(?:^|\/)(?:node_modules|\.?cache|tmp|dist|build|target|coverage|__pycache__|\.next|\.venv|lists)(?:\/|$)/;

function remoteRisk(effect: Effect): Risk {
  const { remote, command } = effect;
  const path = effect.path.fill('*');
  if (remote?.kind === 'throwaway' || !isWholesale(effect) || isNamedTemp(path)) return undefined;
  const rebuilt = REBUILT.test(path) && effect.path.isKnown && command?.name !== 'rsync';
  if (remote?.kind === 'container' && rebuilt) return undefined;
  return { certain: false, detail: `It deletes ${pathOf(effect)}, where the guard cannot look.` };
}
