import { join } from 'node:path';
import { GUARDED_SHELL } from '@/common/agents/shell';
import type { AgentAdapter } from './adapter';
import { claudeReply, readClaudeEvent } from './claude-protocol';

/** The program is in `server/shell/`. It speaks Claude Code's protocol. */
export const shell: AgentAdapter = {
  ...GUARDED_SHELL,
  readEvent: readClaudeEvent,
  reply: claudeReply,
  supervised: {
    command: (prefix) => [process.execPath, '--max-semi-space-size=1', join(prefix, 'shell.js')],
    wire: ({ hookCommand, prompt = '' }) => ({
      files: {},
      args: [],
      env: { GUARDED_SHELL_HOOK: hookCommand, GUARDED_SHELL_LINES: prompt },
    }),
  },
};
