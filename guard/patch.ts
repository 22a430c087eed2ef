// Codex's patch format.
import { resolve } from 'node:path';
import type { Fields } from './json';
import type { ToolCall } from './types';

const FILE_HEADER = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)(?:\s*\*\*\* Move to: (.+))?/m;
const ADDED = /(?<=^\+).*/gm;
const REMOVED = /(?<=^-).*/gm;

interface PatchedFile {
  verb: 'Add' | 'Update' | 'Delete';
  path: string;
  movedTo?: string;
  /** The lines below its header. */
  body: string;
}

export function filesInPatch(patch: string): PatchedFile[] {
  const parts = patch.split(FILE_HEADER);
  const files: PatchedFile[] = [];
  for (let at = 1; at < parts.length; at += 4) {
    const [verb, path = '', movedTo, body = ''] = parts.slice(at, at + 4);
    files.push({ verb: verb as PatchedFile['verb'], path: path.trim(), movedTo: movedTo?.trim(), body });
  }
  return files;
}

/** The `Write` and `Edit` calls that Claude Code would make for what one patch does. Empty for any other call. */
export function editsInPatch(call: ToolCall): ToolCall[] {
  if (call.tool !== 'apply_patch' || typeof call.input.command !== 'string') return [];
  return filesInPatch(call.input.command).flatMap(({ verb, path, movedTo, body }) => {
    const edit = (tool: string, file: string, marks: Record<string, RegExp>): ToolCall => {
      const input: Fields = { file_path: resolve(call.cwd, file) };
      // Picking the lines out of a large file costs more than all the rest, and few rules look at them.
      for (const [field, marked] of Object.entries(marks)) {
        Object.defineProperty(input, field, { enumerable: true, get: () => body.match(marked)?.join('\n') ?? '' });
      }
      return { ...call, tool, input };
    };
    const written = verb === 'Add' ? path : movedTo;
    return [
      ...(verb === 'Add' ? [] : [edit('Edit', path, { old_string: REMOVED, new_string: ADDED })]),
      ...(written ? [edit('Write', written, { content: ADDED })] : []),
    ];
  });
}
