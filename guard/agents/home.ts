import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import type { CliFacts } from '@/common/agents/manifest';
import { PROVIDERS } from '@/common/model-providers';
import { readBoundedFile, replaceFile } from '../files';
import { type Fields, fieldsOf } from '../json';
import { parseJsonc } from '../jsonc';

// The CLIs' own settings and state files. None of this runs as root.

const MAX_STATE_BYTES = 32e6;
const STALE_LOCK_MS = 10_000;

/** A TOML or JSON file, comments allowed. Undefined if it is missing, huge or does not parse. */
export function readState(file: string): Fields | undefined {
  try {
    const text = readBoundedFile(file, MAX_STATE_BYTES);
    return file.endsWith('.toml') ? parseToml(text) : fieldsOf(parseJsonc(text));
  } catch {
    return undefined;
  }
}

/** The first of these files to give a setting decides it. Returns that file if it gives `value`. */
export function decidingFile(files: string[], setting: (state: Fields) => unknown, value: unknown): string | undefined {
  for (const file of files) {
    const given = setting(readState(file) ?? {});
    if (given !== undefined) return given === value ? file : undefined;
  }
  return undefined;
}

/** Changes a JSON file that running CLIs and other launches also write. One that does not parse is left alone. */
export async function updateState(file: string, change: (state: Fields) => Fields): Promise<void> {
  // Claude Code takes this same lock: a folder beside the file.
  const lock = `${file}.lock`;
  mkdirSync(dirname(file), { recursive: true });
  while (!tryLock(lock)) await setTimeout(10);
  try {
    const state = existsSync(file) ? readState(file) : {};
    const changed = state && change(state);
    if (!isDeepStrictEqual(changed, state)) replaceFile(file, JSON.stringify(changed, null, 2));
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    const taken = statSync(lock, { throwIfNoEntry: false });
    if (taken && Math.abs(Date.now() - taken.mtimeMs) > STALE_LOCK_MS) rmSync(lock, { recursive: true, force: true });
    return false;
  }
}

export function hasKey(cli: CliFacts, variables: Record<string, string>): boolean {
  const offered = cli.variables.filter(({ signsIn }) => signsIn).map(({ name }) => name);
  return [...offered, ...Object.keys(PROVIDERS[cli.provider].keys)].some((name) => variables[name]);
}
