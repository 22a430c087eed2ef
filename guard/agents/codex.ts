import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { AgentAdapter, Answer, HookEvent, HookReply, Launch, Wiring } from './adapter';
import { claudeReply, readClaudeEvent } from './claude-protocol';
import { hasKey } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';
import { type Equivalent, translate } from './payload';

const CALL_EVENTS = ['PreToolUse', 'PostToolUse'];
const SESSION_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'Stop'];
const AGENT: Equivalent = { tool: 'Agent', fields: { message: 'prompt', agent_type: 'subagent_type' } };
const TOOLS = new Map<string, Equivalent>([
  ['collaborationspawn_agent', AGENT],
  ['spawn_agent', AGENT],
  ['view_image', { tool: 'Read', fields: { path: 'file_path' } }],
]);
const VARIABLES = [
  { name: 'OPENAI_API_KEY', label: 'API key', signsIn: true },
  { name: 'OPENAI_BASE_URL', label: 'Base URL', signsIn: false },
];

function readEvent(payload: unknown, folder?: string): HookEvent {
  const event = readClaudeEvent(payload, folder);
  // Codex hides its dialog for as long as the hook waits, so the hook only reports it.
  if (event.kind === 'permission_request') {
    return { conversationId: event.conversationId, kind: 'waiting', text: 'Codex needs your permission' };
  }
  return 'call' in event ? { ...event, call: translate(event.call, TOOLS.get(event.call.tool)) } : event;
}

function reply(event: HookEvent, answer: Answer): HookReply {
  if (answer.kind !== 'ask') return claudeReply(event, answer);
  // Codex has no prompt that a hook can open, and runs a call that was answered with `ask`.
  const reason = `${answer.reason}\nThis needs a person's approval, which Codex cannot ask for. Ask them to run it.`;
  return claudeReply(event, { kind: 'deny', reason });
}

function wire(launch: Launch): Wiring {
  const hooks = hooksFor([...CALL_EVENTS, ...SESSION_EVENTS], {
    command: launch.hookCommand,
    timeout: HOOK_TIMEOUT_SECONDS,
  });
  const requirements = stringify({ allow_managed_hooks_only: true, features: { hooks: true }, hooks });
  return { files: { 'requirements.toml': requirements }, args: ['--no-daemon'], env: {} };
}

export const codex: AgentAdapter = {
  id: 'codex',
  name: 'Codex',
  readEvent,
  reply,
  nudgesOn: 'call',
  reportsFolder: false,
  namesSubagents: true,
  project: {
    settingsFile: '.codex/hooks.json',
    hooks: (command) => hooksFor(CALL_EVENTS, { command, timeout: 60 }),
    afterInstall: 'Start codex in this folder, trust the folder, and trust the hooks when it says they need review.',
  },
  supervised: {
    npmPackage: '@openai/codex',
    testedVersion: '0.177.4',
    command: (prefix) => [process.execPath, join(prefix, 'node_modules/@openai/codex/bin/codex.js')],
    managedDir: '/etc/codex',
    wire,
    prepareHome: () => {},
    isReady: (screen) => /^› /m.test(screen),
    isSignedIn: (home, variables) => hasKey(VARIABLES, variables) || existsSync(join(home, '.codex/auth.json')),
    signInArgs: ['login', '--device-auth'],
    variables: VARIABLES,
  },
};
