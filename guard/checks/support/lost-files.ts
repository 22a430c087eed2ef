import { posix } from 'node:path';
import { secretAt } from '../../secrets/files';
import type { Command, Effect, Reading } from '../../shell';
import { baseName, hasWildcard, matcher } from '../../shell/paths';
import { hasUnknown } from '../../shell/unknown';
import type { World } from '../../world';
import { isNamedTemp } from './places';

/** The guard lists no folders, so these are what it looks for in one, or behind a pattern such as `.env*`. */
const USUAL_NAMES = ['.env', '.env.local', '.env.production'];

const LOOK = String.raw`(?:\[\[?|\btest|\bls|\bstat) +`;
const NAME = String.raw`(?:-\w+ +)?["']?([^\s"';&|!]{1,200})(?=[\s"';&|])`;
/** `if [ -f NAME ]`, `[ ! -f NAME ]` or `[ -f NAME ] ||`. */
const IF_MISSING = new RegExp(
  String.raw`(?:\bif|!) +${LOOK}(?:! +)?${NAME}|${LOOK}! +${NAME}|${LOOK}${NAME}(?=[^;\n]{0,200}\|\|)`,
  'g',
);

/** Files of secrets that the call deletes or writes over without having copied them first, each with that effect. */
export function lostFiles({ effects, call }: Reading, world: World): Map<string, Effect> {
  const lost = new Map<string, Effect>();
  const threatened = effects.map((effect) => (discards(effect, world) ? secretFilesAt(effect, world) : []));
  if (threatened.every((files) => files.length === 0)) return lost;

  const flow = new Flow(effects);
  const isGuarded = guardsIn(String(call.input.command ?? ''));
  for (const [index, effect] of effects.entries()) {
    for (const file of threatened[index] ?? []) {
      const isMeant = effect.kind === 'write' && (flow.rewrites(effect) || (effect.command && isGuarded(file)));
      if (!isMeant && !flow.copied.has(file)) lost.set(file, effect);
    }
    flow.follow(effect);
  }
  return lost;
}

function discards({ kind, path, counterpart, remote, ifCdFails, keepsContents }: Effect, world: World): boolean {
  const isLoss = kind === 'delete' ? !ifCdFails && !counterpart : kind === 'write' && !keepsContents;
  return isLoss && !remote && !hasUnknown(path) && !isNamedTemp(path, world);
}

function secretFilesAt({ kind, path, recursive }: Effect, world: World): string[] {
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
      this.#read.add(path);
      this.#readBy.set(command, (this.#readBy.get(command) ?? new Set<string>()).add(path));
    }
  }

  follow({ kind, path, counterpart, command }: Effect): void {
    if (kind !== 'write') return;
    if (counterpart) for (const file of filesAt(counterpart)) this.copied.add(file);
    if (!command || this.#followed.has(command)) return;
    this.#followed.add(command);
    for (const reader of [command, ...command.sources]) {
      for (const file of this.#readBy.get(reader) ?? []) if (file !== path) this.copied.add(file);
    }
  }

  /** Whether a write puts back what the call has read from the same file. */
  rewrites({ path, counterpart, command }: Effect): boolean {
    if (counterpart || !command) return counterpart === path;
    // The shell empties the file before `grep -v OLD .env > .env` can read it, also in a pipeline.
    const tooLate = [command, ...(command.stdin === undefined ? [] : command.sources)];
    return this.#read.has(path) && !tooLate.some((reader) => this.#readBy.get(reader)?.has(path));
  }
}

/** The reader walks every branch, so this goes by the text: a test for the file, and then its name again. */
function guardsIn(source: string): (file: string) => boolean {
  const tests = [...source.matchAll(IF_MISSING)].map((match): [string, number] => [
    baseName(match[1] ?? match[2] ?? match[3] ?? ''),
    match.index + match[0].length,
  ]);
  if (/\bexists(?:Sync)?\(/.test(source) || tests.some(([name]) => name.startsWith('$'))) return () => true;
  const firstEnds = new Map(tests.reverse());
  return (file) => source.includes(baseName(file), firstEnds.get(baseName(file)) ?? source.length);
}
