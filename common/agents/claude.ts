import type { CliManifest } from './manifest';

export const CLAUDE: CliManifest = {
  id: 'claude',
  name: 'Claude Code',
  takes: 'prompt',
  nudgesOn: 'call',
  reportsFolder: true,
  namesSubagents: true,
  cli: {
    program: 'claude',
    npmPackage: '@anthropic-ai/claude-code',
    testedVersion: '2.1.358',
    configFolder: '.claude',
    hookSettings: ['settings.json', 'settings.local.json', 'remote-settings.json', 'hooks'],
    loginFile: '.credentials.json',
    managedDir: '/etc/claude-code',
    hookCommands: ['claude config set|add|remove|rm \\w*hooks\\w*', 'claude ... .*disableAllHooks.* --settings'],
    provider: 'anthropic',
    cloudSwitches: ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'],
    variables: [
      { name: 'ANTHROPIC_API_KEY', label: 'API key', signsIn: true },
      { name: 'CLAUDE_CODE_OAUTH_TOKEN', label: 'Subscription token', signsIn: true },
      { name: 'ANTHROPIC_AUTH_TOKEN', label: 'Gateway token', signsIn: true },
      { name: 'ANTHROPIC_BASE_URL', label: 'Base URL', signsIn: false },
    ],
    reservedVariables: /^(CLAUDECODE|CLAUDE_.*|ANTHROPIC_CONFIG_DIR)$/,
    harmlessVariables:
      /^(CLAUDE_CODE_(OAUTH_TOKEN|USE_(BEDROCK|VERTEX|FOUNDRY)|SKIP_\w+_AUTH|MAX_OUTPUT_TOKENS|SUBAGENT_MODEL)|BASH_(DEFAULT|MAX)_TIMEOUT_MS)$/,
  },
};
