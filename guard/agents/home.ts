import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { AgentAdapter } from './adapter';
import { type Fields, isFields } from './payload';

/** A CLI's state file. One that is missing or damaged reads as empty, as it does to the CLI. */
export function readState(file: string): Fields {
  try {
    return fieldsOf(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return {};
  }
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function updateState(file: string, change: (state: Fields) => Fields): void {
  mkdirSync(dirname(file), { recursive: true });
  const state = existsSync(file) ? readState(file) : {};
  const draft = `${file}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(change(state), null, 2), { mode: 0o600 });
  renameSync(draft, file);
}

export function hasKey(known: AgentAdapter['supervised']['variables'], variables: Record<string, string>): boolean {
  return known.some(({ name, signsIn }) => signsIn && Boolean(variables[name]));
}
