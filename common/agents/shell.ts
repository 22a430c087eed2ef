import type { AgentManifest } from './manifest';

export const GUARDED_SHELL: AgentManifest = {
  id: 'shell',
  name: 'Guarded shell',
  takes: 'command',
  nudgesOn: 'call',
  reportsFolder: true,
  namesSubagents: false,
};
