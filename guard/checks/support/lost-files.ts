import { posix } from 'node:path';
import type { Command, Effect, Reading } from '../../reader';
import { secretAt } from '../../secrets/files';
import { baseName, hasWildcard, matcher } from '../../shell/paths';
import type { World } from '../../world';
import { isNamedTemp } from './places';

/** The guard lists no folders, so these are what it looks for in one, or behind a pattern such as `.env*`. */
const USUAL_NAMES = ['.env', '.env.local', '.env.production'];

/** Files of secrets that the call deletes or writes over without having copied them first, each with that effect. */
export function lostFiles(reading: Reading, world: World): Map<string, Effect> {
  return lostAmong(reading, world, secretFilesAt);
}

/** Likewise for the files that `valued` finds at an effect's path. */
export function lostAmong(
  { effects }: Reading,
  world: World,
  valued: (effect: Effect, world: World) => string[],
): Map<string, Effect> {
  const lost = new Map<string, Effect>();
  const threatened = effects.map((effect) => (discards(effect, world) ? valued(effect, world) : []));
  if (threatened.every((files) => files.length === 0)) return lost;

  const flow = new Flow(effects);
  for (const [index, effect] of effects.entries()) {
    for (const file of threatened[index] ?? []) {
      const isMeant = effect.kind === 'write' && (flow.rewrites(effect) || onlyIfMissing(effect, file));
      if (!isMeant && !flow.copied.has(file)) lost.set(file, effect);
    }
    flow.follow(effect);
  }
  return lost;
}

function discards({ kind, path, counterpart, remote, ifCdFails, keepsContents }: Effect, world: World): boolean {
  const isLoss = kind === 'delete' ? !ifCdFails && !counterpart : kind === 'write' && !keepsContents;
  return isLoss && !remote && path.isKnown && !isNamedTemp(path.text, world);
}

function secretFilesAt(effect: Effect, world: World): string[] {
  const { kind, recursive } = effect;
  const path = effect.path.text;
  const exists = (file: string): boolean => world.kindOf(file) === 'file';
  if (!secretAt({ path }, world.home)) {
    const isFolder = kind === 'delete' && recursive && world.kindOf(path) === 'folder';
    return isFolder
      ? USUAL_NAMES.map((name) => `${path}/${name}`).filter(
          (file) => exists(file) && secretAt({ path: file }, world.home),
        )
      : [];
  }
  // Where the disk is out of sight, a delete implies a file, and a write is taken to make one.
  return kind === 'delete' && world.kindOf(path) === 'unknown' ? [path] : filesAt(path).filter(exists);
}

function filesAt(path: string): string[] {
  if (!hasWildcard(baseName(path))) return [path];
  const matches = matcher(baseName(path));
  return USUAL_NAMES.filter(matches).map((name) => `${posix.dirname(path)}/${name}`);
}

/** Where the contents of files go within one call. */
class Flow {
  /** Files whose contents have gone into another file so far. */
  readonly copied = new Set<string>();
  readonly #read = new Set<string>();
  readonly #readBy = new Map<Command | undefined, Set<string>>();
  readonly #followed = new Set<Command>();

  constructor(effects: Effect[]) {
    for (const { path, command } of effects.filter(({ kind }) => kind === 'read')) {
      this.#read.add(path.text);
      this.#readBy.set(command, (this.#readBy.get(command) ?? new Set<string>()).add(path.text));
    }
  }

  follow({ kind, path, counterpart, command }: Effect): void {
    if (kind !== 'write') return;
    if (counterpart) for (const file of filesAt(counterpart.text)) this.copied.add(file);
    if (!command || this.#followed.has(command)) return;
    this.#followed.add(command);
    for (const reader of [command, ...command.sources]) {
      for (const file of this.#readBy.get(reader) ?? []) if (file !== path.text) this.copied.add(file);
    }
  }

  /** Whether a write puts back what the call has read from the same file. */
  rewrites({ path, counterpart, command }: Effect): boolean {
    if (counterpart || !command) return counterpart?.text === path.text;
    // The shell empties the file before `grep -v OLD .env > .env` can read it, also in a pipeline.
    const tooLate = [command, ...(command.stdin === undefined ? [] : command.sources)];
    return this.#read.has(path.text) && !tooLate.some((reader) => this.#readBy.get(reader)?.has(path.text));
  }
}

/** As in `[ -f .env ] || cp .env.example .env`. A test for an unknown path may well be for this file. */
function onlyIfMissing({ command }: Effect, file: string): boolean {
  const conditions = command?.conditions ?? [];
  return conditions.some(
    (test) => test.kind === 'exists' && !test.holds && (test.path.text === file || !test.path.isKnown),
  );
}
