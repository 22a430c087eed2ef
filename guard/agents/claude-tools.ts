import { fieldsOf, textOf } from '../json';
import type { ToolCall } from '../types';
import { type Equivalent, translate } from './payload';

const NOTEBOOK_EDIT: Equivalent = { tool: 'Edit', fields: { notebook_path: 'file_path', new_source: 'new_string' } };

/** Some of Claude Code's tools do the work of a common one, whose rules must see them. */
export function asCommonTool<Call extends Pick<ToolCall, 'tool' | 'input'>>(call: Call): Call {
  const { tool, input } = call;
  const as = (common: string, added?: ToolCall['input']): Call =>
    translate({ ...call, input: { ...input, ...added } }, { tool: common });
  switch (tool) {
    case 'Monitor':
      return textOf(input.command) ? as('Bash') : as('WebFetch', { url: textOf(fieldsOf(input.ws).url) ?? '' });
    case 'NotebookEdit':
      return translate(call, NOTEBOOK_EDIT);
    case 'ExitWorktree':
      // Without `discard_changes` the tool itself refuses to lose work.
      return input.action === 'remove' && input.discard_changes
        ? as('Bash', { command: 'git worktree remove --force .' })
        : call;
    default:
      return call;
  }
}
