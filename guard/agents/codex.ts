import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { loginPath } from '@/common/agents';
import { CODEX } from '@/common/agents/codex';
import { fieldsOf } from '../json';
import type { Answer, CliAdapter, HookEvent, HookReply } from './adapter';
import { claudeReply, readClaudeEvent } from './claude-protocol';
import { beganAt } from './codex-ids';
import { prepareCodexHome, wireCodex } from './codex-wiring';
import { decidingFile, hasKey } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';
import { type Equivalent, translate } from './payload';
import { codexTranscripts } from './transcripts';

const AGENT: Equivalent = { tool: 'Agent', fields: { message: 'prompt', agent_type: 'subagent_type' } };
const TOOLS = new Map<string, Equivalent>([
  ['collaborationspawn_agent', AGENT],
  ['spawn_agent', AGENT],
  ['view_image', { tool: 'Read', fields: { path: 'file_path' } }],
]);

function readEvent(payload: unknown, folder?: string): HookEvent {
  const event = readClaudeEvent(payload, folder);
  // Codex names a conversation in a second, unsaved one. Its start and end are not the session's.
  if (fieldsOf(payload).transcript_path === null && !('call' in event)) return { kind: 'other' };
  // Codex hides its dialog for as long as the hook waits, so the hook only reports it.
  if (event.kind === 'permission_request') {
    return { conversationId: event.conversationId, kind: 'waiting', text: 'Codex needs your permission' };
  }
  // A command's result holds its output, but no exit code.
  if (event.kind === 'result' && event.call.tool === 'Bash') return { ...event, outcome: 'unknown' };
  return 'call' in event ? { ...event, call: translate(event.call, TOOLS.get(event.call.tool)) } : event;
}

function reply(event: HookEvent, answer: Answer): HookReply {
  if (answer.kind !== 'ask') return claudeReply(event, answer);
  // Codex has no prompt that a hook can open, and runs a call that was answered with `ask`.
  const reason = `${answer.reason}\nThis needs a person's approval, which Codex cannot ask for. Ask them to run it.`;
  return claudeReply(event, { kind: 'deny', reason });
}

export const codex: CliAdapter = {
  ...CODEX,
  readEvent,
  reply,
  conversationInTitle(title) {
    const idPrefix = /\b[\da-f]{8}-[\da-f]{4}-7[\da-f-]+/.exec(title)?.[0];
    return idPrefix ? { idPrefix, beganAt: beganAt(idPrefix) } : undefined;
  },
  project: {
    settingsFile: '.codex/hooks.json',
    hooks: (command) => hooksFor(['PreToolUse'], { command, timeout: HOOK_TIMEOUT_SECONDS }),
    switchedOff: (project, home) =>
      decidingFile(
        [join(project, '.codex/config.toml'), join(home, '.codex/config.toml')],
        (config) => fieldsOf(config.features).hooks,
        false,
      ),
    afterInstall: 'Start codex in this folder, trust the folder, and trust the hooks when it says they need review.',
  },
  supervised: {
    command: (prefix) => [process.execPath, join(prefix, 'node_modules/@openai/codex/bin/codex.js')],
    wire: wireCodex,
    prepareHome: prepareCodexHome,
    transcripts: codexTranscripts,
    promptBox: {
      reportsAtStart: false,
      // The prompt box is drawn before any dialog; the line with the model and folder only after them.
      isReady: (screen) => /─\s*› [^─]*─+\s+\S.* · [~/]/.test(screen),
    },
    signIn: {
      isSignedIn: (home, variables) => hasKey(CODEX.cli, variables) || existsSync(join(home, loginPath(CODEX.cli))),
      args: ['login', '--device-auth'],
    },
  },
};
