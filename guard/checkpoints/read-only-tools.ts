import type { ToolCall } from '../types';

/** Every other tool might write, and so has a checkpoint saved before it. */
const READ_ONLY = new Set([
  ...['Read', 'Grep', 'Glob', 'LS', 'WebFetch', 'WebSearch', 'TodoWrite', 'AskUserQuestion', 'ToolSearch'],
  ...['read_many_files', 'list_directory', 'write_todos', 'update_plan', 'view_image'],
]);

export function isReadOnly({ tool }: ToolCall): boolean {
  return READ_ONLY.has(tool);
}
