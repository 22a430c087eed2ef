import { holdsCommand } from '@/common/policy/names';
import type { ToolCall } from './types';

const COMMON_TOOLS = ['Bash', 'Read', 'Write', 'Edit', 'Grep', 'WebFetch', 'WebSearch', 'NotebookEdit'];

/** The common tool that a name stands for, whatever its case, spaces and dots. */
export function commonToolLike(name: string): string | undefined {
  const bare = name.normalize('NFKC').replace(/[\s.]/g, '').toLowerCase();
  return COMMON_TOOLS.find((tool) => tool.toLowerCase() === bare);
}

/** It has a command that will not be read as shell. In a file that a person made, the tool's name is likely wrong. */
export function hasStrayCommand({ tool, input }: Pick<ToolCall, 'tool' | 'input'>): boolean {
  return typeof input.command === 'string' && !holdsCommand(tool) && !/^(?:apply_patch$|mcp_)/.test(tool);
}
