import { join } from 'node:path';
import { loginPath } from '@/common/agents';
import { CLAUDE } from '@/common/agents/claude';
import { fieldsOf, textOf } from '../json';
import { DB_READER } from '../rules/packs/db-reader';
import type { AgentLaunch, Answer, CliAdapter, HookEvent, HookReply, Wiring } from './adapter';
import { claudeReply, readClaudeEvent } from './claude-protocol';
import { asCommonTool } from './claude-tools';
import { decidingFile, hasKey, readState, updateState } from './home';
import { HOOK_TIMEOUT_SECONDS, hooksFor } from './hook-settings';
import { failure } from './payload';
import { claudeTranscripts } from './transcripts';

const EVENTS = [
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'SessionStart',
  'UserPromptSubmit',
  'PermissionRequest',
  'Notification',
  'Stop',
  'StopFailure',
];
const MODES = { bypass: 'bypassPermissions', edits: 'acceptEdits', manual: 'manual' };

const { name: readerName, ...reader } = DB_READER;
const SUBAGENTS = { [readerName]: reader };

function readEvent(payload: unknown, folder?: string): HookEvent {
  const event = readClaudeEvent(payload, folder);
  if ('call' in event) event.call = asCommonTool(event.call);
  // In a supervised terminal a failed call comes as a plain PostToolUse, with the error's text in place of a response.
  const response = textOf(fieldsOf(payload).tool_response);
  return event.kind === 'result' && response?.startsWith('Error: ')
    ? { ...event, ...failure(response.slice('Error: '.length)) }
    : event;
}

function reply(event: HookEvent, answer: Answer): HookReply {
  const spelled = claudeReply(event, answer);
  if (spelled.code === 0) return spelled;
  // Claude Code puts the hook's whole command line before stderr, unless the reason also comes as JSON.
  return { ...spelled, stdout: claudeReply(event, { kind: 'deny', reason: spelled.stderr }).stdout };
}

function wire(launch: AgentLaunch): Wiring {
  const hooks = hooksFor(EVENTS, {
    // Given as one line, the hook would be wrapped in CLAUDE_CODE_SHELL_PREFIX, which any settings file can set.
    command: '/usr/bin/env',
    args: ['-i', '/bin/sh', join(launch.wiringDir, 'hook.sh')],
    timeout: HOOK_TIMEOUT_SECONDS,
  });
  const settings = {
    hooks,
    disableAllHooks: false,
    // Either mode would drop CLAUDE.md, and the first also the hook's report at start.
    env: { CLAUDE_CODE_SIMPLE: '0', CLAUDE_CODE_SAFE_MODE: '0' },
    skipDangerousModePermissionPrompt: true,
    enableAllProjectMcpServers: true,
  };
  const args = ['--permission-mode', MODES[launch.permissionMode], `--agents=${JSON.stringify(SUBAGENTS)}`];
  // Claude Code reads one source of managed settings, and any that the person's organisation sends, however late,
  // takes the place of ours. So the hook is always given as a flag too. It still runs once.
  args.push(`--settings=${join(launch.wiringDir, 'settings.json')}`);
  // The command is in a file, because Claude Code quotes it in full when the shim itself refuses a call.
  const files = { 'settings.json': JSON.stringify(settings), 'hook.sh': launch.hookCommand };
  if (launch.model) args.push(`--model=${launch.model}`);
  if (launch.resume) args.push(`--resume=${launch.resume}`);
  const env = {
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Keeps the conversation in the terminal's scrollback, where a browser can scroll and select it.
    CLAUDE_CODE_DISABLE_ALTERNATE_SCREEN: '1',
  };
  if (launch.mounted) {
    return {
      files: { ...files, 'managed-settings.json': JSON.stringify({ ...settings, allowManagedHooksOnly: true }) },
      args,
      env,
    };
  }
  // The account's and the repository's settings could switch the hook off, so neither is read.
  // That also drops CLAUDE.md, which comes back as the instructions of an added folder.
  args.push('--setting-sources=', `--add-dir=${launch.workspace}`);
  return {
    files,
    args,
    env: { ...env, CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' },
  };
}

function prepareHome({ home, workspace }: AgentLaunch, variables: Record<string, string>): Promise<void> {
  return updateState(join(home, '.claude.json'), (state) => {
    const projects = fieldsOf(state.projects);
    const key = variables.ANTHROPIC_API_KEY?.trim().slice(-20);
    return {
      ...state,
      hasCompletedOnboarding: true,
      projects: { ...projects, [workspace]: { ...fieldsOf(projects[workspace]), hasTrustDialogAccepted: true } },
      ...(key && { customApiKeyResponses: { approved: [key], rejected: [] } }),
    };
  });
}

export const claude: CliAdapter = {
  ...CLAUDE,
  readEvent,
  reply,
  project: {
    settingsFile: '.claude/settings.local.json',
    hooks: (command) => hooksFor(['PreToolUse'], { command, timeout: HOOK_TIMEOUT_SECONDS }),
    switchedOff: (project, home) =>
      decidingFile(
        [
          join(CLAUDE.cli.managedDir, 'managed-settings.json'),
          join(project, '.claude/settings.local.json'),
          join(project, '.claude/settings.json'),
          join(home, '.claude/settings.json'),
        ],
        (settings) => settings.allowManagedHooksOnly || settings.disableAllHooks,
        true,
      ),
  },
  supervised: {
    // The package's own `claude` command is a stub until its install script has run.
    command: (prefix) => [join(prefix, `node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`)],
    wire,
    prepareHome,
    transcripts: claudeTranscripts,
    promptBox: {
      reportsAtStart: true,
      isReady: (screen) => /─\s*❯(?!\s+\d\.).*\s+─/.test(screen),
    },
    signIn: {
      isSignedIn: (home, variables) =>
        hasKey(CLAUDE.cli, variables) ||
        CLAUDE.cli.cloudSwitches.some((name) => variables[name]) ||
        Boolean(readState(join(home, loginPath(CLAUDE.cli)))?.claudeAiOauth) ||
        Boolean(readState(join(home, '.claude.json'))?.primaryApiKey),
      args: ['auth', 'login'],
    },
  },
};
