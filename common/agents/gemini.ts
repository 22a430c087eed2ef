import type { CliManifest } from './manifest';

export const GEMINI: CliManifest = {
  id: 'gemini',
  name: 'Gemini CLI',
  takes: 'prompt',
  nudgesOn: 'result',
  reportsFolder: true,
  namesSubagents: false,
  cli: {
    program: 'gemini',
    npmPackage: '@google/gemini-cli',
    testedVersion: '0.72.0',
    configFolder: '.gemini',
    hookSettings: ['settings.json', 'trustedFolders.json'],
    loginFile: 'oauth_creds.json',
    managedDir: '/etc/gemini-cli',
    hookCommands: ['gemini hooks disable|disable-all|uninstall'],
    provider: 'google',
    cloudSwitches: ['GOOGLE_GENAI_USE_VERTEXAI'],
    variables: [
      { name: 'GEMINI_API_KEY', label: 'API key', signsIn: true },
      { name: 'GOOGLE_GEMINI_BASE_URL', label: 'Base URL', signsIn: false },
    ],
    reservedVariables: /^(GEMINI_.*|SANDBOX.*|SEATBELT_PROFILE)$/,
    harmlessVariables: /^GEMINI_(API_KEY|MODEL)$/,
  },
};
