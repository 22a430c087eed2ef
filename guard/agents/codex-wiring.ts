import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { PROVIDERS } from '@/common/model-providers';
import { hashOf } from '../audit/chain';
import { replaceFile } from '../files';
import { type Fields, fieldsOf } from '../json';
import type { AgentLaunch, Wiring } from './adapter';
import { readState } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';

const EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'Interrupt',
  'SessionStart',
  'UserPromptSubmit',
  'PermissionRequest',
  'Stop',
  'SubagentStop',
];
const MODES = {
  bypass: ['--dangerously-bypass-approvals-and-sandbox'],
  edits: ['--sandbox=workspace-write', '--ask-for-approval=on-request'],
  manual: ['--sandbox=read-only', '--ask-for-approval=on-request'],
};
/** Without a terminal a command's input is closed, so nothing can be typed past the hook into a shell that it started. */
const FEATURES = { hooks: true, unified_exec_tty: false };

/** Settings for this workspace alone, which leave the account's own config.toml as it is. */
function profileOf({ workspace }: AgentLaunch): string {
  return `agent-guard-${hashOf(workspace).slice(0, 12)}`;
}

function snakeCase(event: string): string {
  return event.replace(/(?<=.)(?=[A-Z])/g, '_').toLowerCase();
}

/** The hook as flags, which outrank the account's settings. Codex would skip it unless it had been reviewed. */
function hookArgs(command: string): string[] {
  const entry = `[{hooks=[{type="command",command=${JSON.stringify(command)},timeout=${HOOK_TIMEOUT_SECONDS}}]}]`;
  const enabled = EVENTS.map((event) => `"/<session-flags>/config.toml:${snakeCase(event)}:0:0"={enabled=true}`);
  return [
    '--dangerously-bypass-hook-trust',
    ...EVENTS.map((event) => `--config=hooks.${event}=${entry}`),
    `--config=hooks.state={${enabled.join()}}`,
  ];
}

export function wireCodex(launch: AgentLaunch): Wiring {
  const args = [
    ...(launch.resume ? ['resume', launch.resume] : []),
    // The background server would outlive the session, and serve the next one with this one's environment.
    '--no-daemon',
    '--no-alt-screen',
    `--profile=${profileOf(launch)}`,
    ...Object.entries(FEATURES).map(([name, on]) => `--${on ? 'enable' : 'disable'}=${name}`),
    ...MODES[launch.permissionMode],
    ...(launch.model ? [`--model=${launch.model}`] : []),
  ];
  if (!launch.mounted) return { files: {}, args: [...args, ...hookArgs(launch.hookCommand)], env: {} };
  const hooks = hooksFor(EVENTS, { command: launch.hookCommand, timeout: HOOK_TIMEOUT_SECONDS });
  const requirements = stringify({ allow_managed_hooks_only: true, features: FEATURES, hooks });
  return { files: { 'requirements.toml': requirements }, args, env: {} };
}

/** A repository's own hooks would otherwise run unreviewed beside ours, and could rewrite a call that has passed. */
function repositoryHooksOff(workspace: string): Fields {
  const off: Fields = {};
  for (const name of ['hooks.json', 'config.toml']) {
    const file = join(workspace, '.codex', name);
    for (const [event, groups] of Object.entries(fieldsOf(readState(file)?.hooks))) {
      for (const [group, entry] of [groups].flat().entries()) {
        for (const index of [fieldsOf(entry).hooks ?? []].flat().keys()) {
          off[`${file}:${snakeCase(event)}:${group}:${index}`] = { enabled: false };
        }
      }
    }
  }
  return off;
}

/** Codex takes neither a key nor an address from the environment unless a provider names it. */
function providerFor(variables: Record<string, string>): Fields {
  const url = variables.OPENAI_BASE_URL;
  const key = Object.keys(PROVIDERS.openai.keys).find((name) => variables[name]);
  if (!key) return { openai_base_url: url };
  const provider = { name: 'OpenAI API', base_url: url || PROVIDERS.openai.defaultBaseUrl, env_key: key };
  return { model_provider: 'agent-guard', model_providers: { 'agent-guard': provider } };
}

export async function prepareCodexHome(launch: AgentLaunch, variables: Record<string, string>): Promise<void> {
  const profile = {
    ...providerFor(variables),
    check_for_update_on_startup: false,
    // A login shell would reset PATH.
    allow_login_shell: false,
    // No hook runs at /clear or /new, so the title says which conversation is open.
    tui: { terminal_title: ['thread-id'] },
    analytics: { enabled: false },
    projects: { [launch.workspace]: { trust_level: 'trusted' } },
    hooks: { state: repositoryHooksOff(launch.workspace) },
  };
  replaceFile(join(launch.home, '.codex', `${profileOf(launch)}.config.toml`), stringify(profile));
}
