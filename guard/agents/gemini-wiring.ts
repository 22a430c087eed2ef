import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loginPath } from '@/common/agents';
import { GEMINI } from '@/common/agents/gemini';
import { type Fields, fieldsOf } from '../json';
import type { AgentLaunch, Wiring } from './adapter';
import { readState, updateState } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';

export const CALL_EVENTS = ['BeforeTool', 'AfterTool'];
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

/**
 * Gemini CLI starts each command with settings that switch off git's hooks, its credential helpers and the machine's
 * own configuration, where Git LFS is set up. Bash reads this first, and keeps only the two that stop an editor opening.
 */
const RESTORE_GIT = `unset BASH_ENV GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM "\${!GIT_CONFIG_KEY_@}" "\${!GIT_CONFIG_VALUE_@}"
export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=core.editor GIT_CONFIG_VALUE_0= GIT_CONFIG_KEY_1=sequence.editor GIT_CONFIG_VALUE_1=
`;
const GOOGLE_LOGIN = 'oauth-personal';
const API_KEY = 'gemini-api-key';

/** The way of signing in that these variables are for. */
function authTypeOf(variables: Record<string, string>): string | undefined {
  if (variables.GOOGLE_GENAI_USE_VERTEXAI === 'true') return 'vertex-ai';
  return variables.GEMINI_API_KEY ? API_KEY : undefined;
}

/** One that the person chose in the CLI, such as Vertex AI. Keys are stored in the console, so they do not count. */
function chosenAuthType(settings: Fields | undefined): unknown {
  const { selectedType } = fieldsOf(fieldsOf(settings?.security).auth);
  return selectedType === API_KEY || selectedType === GOOGLE_LOGIN ? undefined : selectedType;
}

export function isSignedInToGemini(home: string, variables: Record<string, string>): boolean {
  const chosen = chosenAuthType(readState(join(home, '.gemini/settings.json')));
  return Boolean(authTypeOf(variables) ?? chosen) || existsSync(join(home, loginPath(GEMINI.cli)));
}

export function wireGemini(launch: AgentLaunch, variables: Record<string, string> = {}): Wiring {
  // For this launch alone, since another project may have other variables.
  const security = { auth: { selectedType: authTypeOf(variables) } };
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
    files: { 'settings.json': JSON.stringify({ ...SETTINGS, security, hooks }), 'restore-git.sh': RESTORE_GIT },
    args,
    env: {
      BASH_ENV: join(launch.wiringDir, 'restore-git.sh'),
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

export async function prepareGeminiHome({ home, wiringDir }: AgentLaunch): Promise<void> {
  assertRootsAlone(wiringDir);
  // Answers the dialog that asks how to sign in.
  await updateState(join(home, '.gemini/settings.json'), (settings) => {
    const security = fieldsOf(settings.security);
    const selectedType = chosenAuthType(settings) ?? GOOGLE_LOGIN;
    return { ...settings, security: { ...security, auth: { ...fieldsOf(security.auth), selectedType } } };
  });
}
