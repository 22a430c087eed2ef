// The standalone guard's checkpoints: one store for each project, in the state folder.
import { existsSync, readdirSync, realpathSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { CHECKPOINT_LIMITS } from '@/common/checkpoints';
import { hashOf } from '../audit/chain';
import { Checkpoints } from '../checkpoints/checkpoints';
import { localGit } from '../checkpoints/git';
import { isWithin } from '../checkpoints/paths';
import { IMPORTANCE } from '../checkpoints/store';
import { type Settings, workspaceOf } from './settings';

/** The projects that the resident watches at once. */
const MAX_WATCHED = 4;
const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

const opened = new Map<string, Checkpoints>();
const overdue = new WeakSet<Checkpoints>();

/** Saves the project before a call. Rejects if that fails or takes too long, and the call then runs without. */
export async function saveBeforeCall(settings: Settings, cwd: string, label: string, watch: boolean): Promise<void> {
  const start = workspaceOf(settings, cwd);
  if (!existsSync(start)) return;
  const root = realpathSync(start);
  // These are not projects, and hold far more than one.
  if (isWithin(settings.home, root) || root === '/' || root === tmpdir()) return;
  const checkpoints = reuse(settings, root, watch);
  const tooSlow = new Error(`saving took over ${CHECKPOINT_LIMITS.waitSeconds} s`);
  if (overdue.has(checkpoints)) throw tooSlow;

  const saving = checkpoints.lock.hold(async () => {
    const { id, label: earlier } = await checkpoints.saveLocked({ full: checkpoints.isDueForScan });
    if (label !== earlier) checkpoints.store.mark(id, label, IMPORTANCE.ordinary);
  });
  const finished = new AbortController();
  const late = setTimeout(CHECKPOINT_LIMITS.waitSeconds * 1000, undefined, { signal: finished.signal }).then(() => {
    overdue.add(checkpoints);
    throw tooSlow;
  });
  await Promise.race([saving.finally(() => overdue.delete(checkpoints)), late]).finally(() => finished.abort());
}

/** The store of the project that the caller's folder is in. */
export function findCheckpoints(settings: Settings): Checkpoints {
  for (let root = settings.folder; root !== '/'; root = path.dirname(root))
    if (existsSync(storeOf(settings, root))) return open(settings, root, false);
  throw new Error(
    `There are no checkpoints of ${settings.folder}. The hook saves one before each call that may write.`,
  );
}

function storeOf({ stateFolder }: Settings, root: string): string {
  return path.join(stateFolder, 'checkpoints', hashOf(root).slice(0, 16));
}

function open(settings: Settings, root: string, watch: boolean): Checkpoints {
  const folder = storeOf(settings, root);
  return new Checkpoints({ root, folder, watch, git: localGit(settings.env), ownFolder: settings.stateFolder });
}

function reuse(settings: Settings, root: string, watch: boolean): Checkpoints {
  const folder = storeOf(settings, root);
  let checkpoints = opened.get(folder);
  // A map keeps its order, so the first is the one that was used longest ago.
  opened.delete(folder);
  if (!checkpoints || !existsSync(folder)) {
    void checkpoints?.close();
    checkpoints = open(settings, root, watch);
    utimesSync(folder, new Date(), new Date());
    removeUnusedStores(path.dirname(folder));
  }
  opened.set(folder, checkpoints);
  for (const [oldest, unused] of [...opened].slice(0, -MAX_WATCHED)) {
    opened.delete(oldest);
    void unused.close();
  }
  return checkpoints;
}

function removeUnusedStores(parent: string): void {
  for (const folder of readdirSync(parent).map((name) => path.join(parent, name)))
    if (!opened.has(folder) && Date.now() - statSync(folder).mtimeMs > KEPT_MS) rmSync(folder, { recursive: true });
}
