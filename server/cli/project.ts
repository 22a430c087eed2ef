// A project's hook settings. Only the guard's own entries are ever touched.

import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { CliAdapter } from '@/guard/agents/adapter';
import { messageOf } from '@/guard/errors';
import { readBoundedFile } from '@/guard/files';
import { isRecord } from '@/guard/json';
import { parseJsonc } from '@/guard/jsonc';

const MAX_SETTINGS_BYTES = 4e6;

/** Tells the hook which CLI calls it, and tells the guard's entries from the person's own. */
export const AGENT_VARIABLE = 'AGENT_GUARD_AGENT';

/** By event name. Each group is `{ matcher?, hooks: [{ command }] }`. */
type Hooks = Record<string, unknown[]>;

export function projectFolder(dir: string): string {
  if (!statSync(dir).isDirectory()) throw new Error(`${dir} is not a folder`);
  return path.resolve(dir);
}

export function settingsPath(project: string, agent: CliAdapter): string {
  return path.join(project, agent.project.settingsFile);
}

function readHooks(file: string): { text: string; hooks: Hooks } {
  const text = existsSync(file) ? readBoundedFile(file, MAX_SETTINGS_BYTES) : '';
  if (text.trim() === '') return { text: '{}\n', hooks: {} };
  try {
    const settings = parseJsonc(text);
    const hooks = isRecord(settings) ? (settings.hooks ?? {}) : undefined;
    if (!isRecord(hooks)) throw new Error('Expected an object, whose "hooks" is an object too');
    return { text, hooks: hooks as Hooks };
  } catch (error) {
    throw new Error(`${file} was left as it is. ${messageOf(error)}`);
  }
}

function entriesOf(group: unknown): unknown[] {
  return isRecord(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function isOurs(entry: unknown): entry is { command: string } {
  return isRecord(entry) && typeof entry.command === 'string' && entry.command.includes(` ${AGENT_VARIABLE}=`);
}

/** The guard's command, if it is wired to every event that the agent needs. */
export function wiredCommand(file: string, agent: CliAdapter): string | undefined {
  const { hooks } = readHooks(file);
  const commands = Object.keys(agent.project.hooks('')).map(
    (event) => [hooks[event]].flat().flatMap(entriesOf).find(isOurs)?.command,
  );
  return commands.every(Boolean) ? commands[0] : undefined;
}

/** Replaces the guard's entries with `ours`, keeping the file's layout. Returns whether that changed anything. */
export function setHooks(file: string, ours: Hooks): boolean {
  const { text: before, hooks } = readHooks(file);
  const indent = /^[ \t]+/m.exec(before)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
  let text = before;
  const set = (keys: string[], value: unknown): void => {
    text = applyEdits(text, modify(text, keys, value, { formattingOptions }));
  };

  const remaining = new Set(Object.keys({ ...hooks, ...ours }));
  for (const event of remaining) {
    const groups = hooks[event] ?? [];
    if (!Array.isArray(groups) && event in ours)
      throw new Error(`${file} was left as it is. "hooks.${event}" is not a list`);
    if (!Array.isArray(groups)) continue;
    const wanted = [...groups.flatMap(withoutOurs), ...(ours[event] ?? [])];
    if (JSON.stringify(wanted) === JSON.stringify(groups)) continue;
    set(['hooks', event], wanted.length > 0 ? wanted : undefined);
    if (wanted.length === 0) remaining.delete(event);
  }
  if (text === before) return false;
  if (remaining.size === 0) set(['hooks'], undefined);
  save(file, text);
  return true;
}

function withoutOurs(group: unknown): unknown[] {
  const entries = entriesOf(group);
  const others = entries.filter((entry) => !isOurs(entry));
  if (others.length === entries.length) return [group];
  return others.length > 0 ? [{ ...(group as object), hooks: others }] : [];
}

function save(file: string, text: string): void {
  if (text.replace(/\s/g, '') === '{}') {
    removeWithEmptyFolders(file);
    return;
  }
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, text);
}

/** Removes a file, and the folders that this leaves empty, up to the CLI's own, such as `.claude`. */
export function removeWithEmptyFolders(file: string): void {
  rmSync(file);
  for (
    let folder = path.dirname(file);
    lstatSync(folder).isDirectory() && readdirSync(folder).length === 0;
    folder = path.dirname(folder)
  ) {
    rmdirSync(folder);
    if (path.basename(folder).startsWith('.')) return;
  }
}
