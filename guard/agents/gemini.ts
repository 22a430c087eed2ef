import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentAdapter, Launch, Wiring } from './adapter';
import { geminiReply, readGeminiEvent } from './gemini-protocol';
import { hasKey } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';

const CALL_EVENTS = ['BeforeTool', 'AfterTool'];
const SESSION_EVENTS = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterAgent'];
const MODES = { bypass: 'yolo', edits: 'auto_edit', manual: 'default' };
const VARIABLES = [
  { name: 'GEMINI_API_KEY', label: 'API key', signsIn: true },
  { name: 'GOOGLE_GEMINI_BASE_URL', label: 'Base URL', signsIn: false },
];

function wire(launch: Launch): Wiring {
  const hooks = hooksFor([...CALL_EVENTS, ...SESSION_EVENTS], {
    // Any settings file can disable a hook by name, so the name is one that no file could hold yet.
    name: `agent-guard-${crypto.randomUUID().slice(0, 13)}`,
    command: launch.hookCommand,
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
  });
  const args = [`--approval-mode=${MODES[launch.permissionMode]}`];
  if (launch.model) args.push(`--model=${launch.model}`);
  if (launch.resume) args.push(`--resume=${launch.resume}`);
  return {
    files: { 'settings.json': JSON.stringify({ hooks, hooksConfig: { enabled: true } }) },
    args,
    env: {
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(launch.wiringDir, 'settings.json'),
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      SHLVL: '2',
    },
  };
}

export const gemini: AgentAdapter = {
  id: 'gemini',
  name: 'Gemini CLI',
  readEvent: readGeminiEvent,
  reply: geminiReply,
  nudgesOn: 'result',
  reportsFolder: true,
  namesSubagents: false,
  project: {
    settingsFile: '.gemini/settings.json',
    hooks: (command) => hooksFor(CALL_EVENTS, { name: 'agent-guard', command, timeout: 60_000 }),
    afterInstall: 'Start gemini in this folder and trust it: Gemini CLI runs no hook in an untrusted folder.',
  },
  supervised: {
    npmPackage: '@google/gemini-cli',
    testedVersion: '0.72.0',
    command: (prefix) => [process.execPath, join(prefix, 'node_modules/@google/gemini-cli/bundle/gemini.js')],
    wire,
    prepareHome: () => {},
    isReady: (screen) => screen.includes('Type your message'),
    isSignedIn: (home, variables) => hasKey(VARIABLES, variables) || existsSync(join(home, '.gemini/oauth_creds.json')),
    signInArgs: [],
    variables: VARIABLES,
  },
};
