import type { CliManifest } from './manifest';

export const CODEX: CliManifest = {
  id: 'codex',
  name: 'Codex',
  takes: 'prompt',
  nudgesOn: 'call',
  reportsFolder: false,
  namesSubagents: true,
  cli: {
    program: 'codex',
    npmPackage: '@openai/codex',
    testedVersion: '0.177.4',
    configFolder: '.codex',
    hookSettings: ['hooks.json', 'config.toml'],
    loginFile: 'auth.json',
    managedDir: '/etc/codex',
    hookCommands: ['codex features disable \\w*hooks'],
    provider: 'openai',
    cloudSwitches: [],
    variables: [
      { name: 'OPENAI_API_KEY', label: 'API key', signsIn: true },
      { name: 'OPENAI_BASE_URL', label: 'Base URL', signsIn: false },
    ],
    reservedVariables: /^CODEX_/,
    harmlessVariables: /^CODEX_API_KEY$/,
  },
};
