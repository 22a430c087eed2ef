import { patchTouches } from '../programs/files';
import { expandBraces } from '../shell/braces';
import type { Touch } from '../shell/effects';
import { expandHome, resolvePath } from '../shell/paths';
import type { Trace } from '../shell/state';
import type { ToolCall } from '../types';
import { McpCall } from './mcp';
import type { Effect } from './reading';

/** What a tool other than the shell does to files. */
export function fileToolEffects(call: ToolCall, trace: Trace): Effect<string>[] {
  const locate = (path: string): string => resolvePath(call.cwd, expandHome(path, trace.world.home));
  return toolTouches(call, trace).map((touch) => ({
    ...touch,
    path: locate(touch.path),
    counterpart: touch.counterpart && locate(touch.counterpart),
  }));
}

function toolTouches(call: ToolCall, trace: Trace): Touch[] {
  const { tool, input } = call;
  switch (tool) {
    case 'Read':
      return texts(input.file_path).map((path) => ({ kind: 'read', path }));
    case 'Write':
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
      return texts(input.file_path ?? input.notebook_path).map((path) => ({
        kind: 'write',
        path,
        keepsContents: tool !== 'Write',
      }));
    case 'Grep': {
      // Claude Code lists only names by default, but the other CLIs' searches have no mode and print lines.
      if (input.output_mode === 'files_with_matches' || input.output_mode === 'count') return [];
      const [root = '.'] = texts(input.path);
      const globs = texts(input.glob).flatMap((glob) => expandBraces(glob, trace));
      const searched = globs.filter((glob) => glob[0] !== '!').map((glob) => `${root}/**/${glob}`);
      return [root, ...searched].map((path) => ({ kind: 'read', path, recursive: true }));
    }
    case 'read_many_files':
      return [...texts(input.paths), ...texts(input.include)].map((path) => ({ kind: 'read', path, recursive: true }));
    case 'apply_patch':
      return texts(input.command).flatMap(patchTouches);
    default:
      return McpCall.of(call)?.touches ?? [];
  }
}

function texts(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === 'string' && item !== '');
}
