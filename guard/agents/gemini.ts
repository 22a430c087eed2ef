import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loginPath } from '@/common/agents';
import { GEMINI } from '@/common/agents/gemini';
import { fieldsOf } from '../json';
import type { AgentLaunch, CliAdapter, Wiring } from './adapter';
import { geminiReply, readGeminiEvent } from './gemini-protocol';
import { decidingFile, hasKey, readState, updateState } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';

const CALL_EVENTS = ['BeforeTool', 'AfterTool'];
const SESSION_EVENTS = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterAgent'];
const MODES = { bypass: 'yolo', edits: 'auto_edit', manual: 'default' };
/** The hook starts in whichever bash is first on PATH, which reads ~/.bashrc unless it takes itself for a nested shell. */
const HOOK_ENV = { PATH: '/usr/bin:/bin', SHLVL: '2', BASH_ENV: '' };
const SETTINGS = {
  hooksConfig: { enabled: true },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  ide: { hasSeenNudge: true },
  // A project's .env is its application's. Read by the CLI, it could send the person's key to another address.
  advanced: { ignoreLocalEnv: true },
  // A sandbox would restart the CLI in a container that has neither these settings nor the hook.
  tools: { sandbox: false },
};

function wire(launch: AgentLaunch): Wiring {
  const hooks = hooksFor([...CALL_EVENTS, ...SESSION_EVENTS], {
    // Any settings file can disable a hook by name, so the name is one that no file could hold yet.
    name: `agent-guard-${crypto.randomUUID().slice(0, 13)}`,
    command: launch.hookCommand,
    timeout: HOOK_TIMEOUT_SECONDS * 1000,
    env: HOOK_ENV,
  });
  const args = [`--approval-mode=${MODES[launch.permissionMode]}`];
  if (launch.model) args.push(`--model=${launch.model}`);
  if (launch.resume) args.push(`--resume=${launch.resume}`);
  return {
    files: { 'settings.json': JSON.stringify({ ...SETTINGS, hooks }) },
    args,
    env: {
      GEMINI_CLI_SYSTEM_SETTINGS_PATH: join(launch.wiringDir, 'settings.json'),
      // No hook runs in a folder that is not trusted.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    },
  };
}

/** Gemini CLI would skip its settings with a warning, and work on unguarded. */
function assertRootsAlone(folder: string): void {
  const { uid, mode } = statSync(folder);
  if (uid !== 0 || mode & 0o022)
    throw new Error(`Gemini CLI cannot be guarded while anyone but root can write to ${folder}.`);
  if (folder !== '/') assertRootsAlone(dirname(folder));
}

async function prepareHome({ home, wiringDir }: AgentLaunch, variables: Record<string, string>): Promise<void> {
  assertRootsAlone(wiringDir);
  // Answers the dialog that asks how to sign in.
  const selectedType = variables.GEMINI_API_KEY ? 'gemini-api-key' : 'oauth-personal';
  await updateState(join(home, '.gemini/settings.json'), (settings) => {
    const security = fieldsOf(settings.security);
    return { ...settings, security: { ...security, auth: { ...fieldsOf(security.auth), selectedType } } };
  });
}

function switchedOff(project: string, home: string): string | undefined {
  const files = [project, home].map((folder) => join(folder, '.gemini/settings.json'));
  return (
    files.find((file) => [fieldsOf(readState(file)?.hooksConfig).disabled].flat().includes('agent-guard')) ??
    decidingFile(files, (settings) => fieldsOf(settings.hooksConfig).enabled, false)
  );
}

export const gemini: CliAdapter = {
  ...GEMINI,
  readEvent: readGeminiEvent,
  reply: geminiReply,
  project: {
    settingsFile: '.gemini/settings.json',
    hooks: (command) => hooksFor(CALL_EVENTS, { name: 'agent-guard', command, timeout: 60_000 }),
    switchedOff,
    afterInstall: 'Start gemini in this folder and trust it: Gemini CLI runs no hook in an untrusted folder.',
  },
  supervised: {
    command: (prefix) => [process.execPath, join(prefix, 'node_modules/@google/gemini-cli/bundle/gemini.js')],
    wire,
    prepareHome,
    promptBox: {
      reportsAtStart: true,
      isReady: (screen) => screen.includes('Type your message'),
    },
    signIn: {
      isSignedIn: (home, variables) => hasKey(GEMINI.cli, variables) || existsSync(join(home, loginPath(GEMINI.cli))),
      // It has no login command, but signs in before it lists anything.
      args: ['--list-extensions'],
    },
  },
};
