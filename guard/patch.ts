import { resolve } from 'node:path';
import type { ToolCall } from './types';

const FILE_HEADER = /^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)$/m;
const MOVE = /^[ \t]*\*\*\* Move to: (.+)$/m;

/** The `Write` and `Edit` calls that Claude Code would make for what one Codex patch does. Empty for any other call. */
export function editsInPatch(call: ToolCall): ToolCall[] {
  if (call.tool !== 'apply_patch' || typeof call.input.command !== 'string') return [];
  const edit = (tool: string, path: string, fields: Record<string, string>): ToolCall => ({
    ...call,
    tool,
    input: { file_path: resolve(call.cwd, path.trim()), ...fields },
  });
  const edits: ToolCall[] = [];
  const parts = call.input.command.replaceAll('\r\n', '\n').split(FILE_HEADER);
  for (let at = 1; at < parts.length; at += 3) {
    const [verb, path = '', body = ''] = parts.slice(at, at + 3);
    const lines = (marked: RegExp): string => body.match(marked)?.join('\n') ?? '';
    const [added, removed] = [lines(/(?<=^\+).*/gm), lines(/(?<=^-).*/gm)];
    if (verb !== 'Add') edits.push(edit('Edit', path, { old_string: removed, new_string: added }));
    const written = verb === 'Add' ? path : MOVE.exec(body)?.[1];
    if (written) edits.push(edit('Write', written, { content: added }));
  }
  return edits;
}
