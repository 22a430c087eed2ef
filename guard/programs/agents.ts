// The agent CLIs, and the guard's own command.

import { CLIS } from '@/common/agents';
import type { Program, Programs } from './program';

const CLI_ENTRIES = CLIS.map(({ program, hookCommands }): [string, Program] => [
  program,
  {
    does: {
      'rewire-hooks': hookCommands.map((pattern) => pattern.slice(program.length)),
      'change-account-tools': program === 'claude' ? ['update|install'] : [],
    },
  },
]);

export const AGENTS: Programs = {
  ...Object.fromEntries(CLI_ENTRIES),
  'agent-guard|agent-guard-console': { does: { 'rewire-hooks': ['uninstall|purge|install'] } },
};
