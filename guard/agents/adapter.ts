import type { ToolCall } from '../types';

/** How a call that ran has ended. It is `unknown` where the CLI reports a success and a failure alike. */
export interface Ending {
  outcome: 'ok' | 'failed' | 'unknown';
  error?: string;
}

/** A hook payload, freed of its CLI's spelling. A start names no conversation: none is saved before its first prompt. */
export type HookEvent = { conversationId?: string } & (
  | { kind: 'session_start' }
  | { kind: 'prompt'; text: string }
  /** Where the CLI gives no call id, a call and its result still get the same one, as do identical calls. */
  | { kind: 'call'; call: ToolCall; callId: string }
  | ({ kind: 'result'; call: ToolCall; callId: string; durationMs?: number } & Ending)
  /** The CLI's own permission dialog, which the hook may answer. */
  | { kind: 'permission_request'; call: ToolCall }
  /** The CLI waits for something that only its terminal can answer. */
  | { kind: 'waiting'; text: string }
  | { kind: 'turn_end' }
  /** The CLI has sat at its prompt for a while: the only sign, from some, of a turn cut short with Esc. */
  | { kind: 'quiet' }
  /** From a CLI whose sub-agents go on after their parent's turn has ended. */
  | { kind: 'subagent_end' }
  | { kind: 'other' }
);

export type Answer =
  /** `nudge` is for the model, `warning` for the person. */
  | { kind: 'pass'; nudge?: string; warning?: string }
  /** The CLI's own prompt, or a refusal where it has none. */
  | { kind: 'ask'; reason: string }
  | { kind: 'deny'; reason: string }
  | { kind: 'block'; reason: string }
  /** A person's yes to a `permission_request`. */
  | { kind: 'grant' };

/** What the hook process does, as its CLI sees it. */
export interface HookReply {
  code: 0 | 2;
  stdout: string;
  stderr: string;
}

export const PERMISSION_MODES = ['bypass', 'edits', 'manual'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export interface AgentLaunch {
  home: string;
  workspace: string;
  /** The hook's shell command line. */
  hookCommand: string;
  /** A root-owned folder that will hold the wiring's files. */
  wiringDir: string;
  /** Whether that folder is also mounted at the adapter's `managedDir`. */
  mounted: boolean;
  permissionMode: PermissionMode;
  model?: string;
  /** The conversation to continue. */
  resume?: string;
}

export interface Wiring {
  /** File name in `wiringDir` to content. */
  files: Record<string, string>;
  args: string[];
  env: Record<string, string>;
}

/** All that Agent Guard knows of one agent CLI. */
export interface AgentAdapter {
  id: string;
  name: string;
  /** Throws on a payload that it cannot read. `folder` stands in for a missing `cwd` (default: this process's). */
  readEvent(payload: unknown, folder?: string): HookEvent;
  reply(event: HookEvent, answer: Answer): HookReply;
  /** The event whose answer carries a nudge to the model. */
  nudgesOn: 'call' | 'result';
  /** False where a call's `cwd` is only the session's folder. */
  reportsFolder: boolean;
  namesSubagents: boolean;

  /** A project's own hook settings, for the standalone guard. */
  project: {
    /** Relative to the project. */
    settingsFile: string;
    /** The entries to add to the settings' `hooks`, by event name. */
    hooks(hookCommand: string): Record<string, unknown[]>;
    /** What the person must still do in the CLI before the hook runs. */
    afterInstall?: string;
    /** The settings file, if any, that switches this project's hook off. */
    switchedOff(project: string, home: string): string | undefined;
  };

  supervised: {
    npmPackage: string;
    testedVersion: string;
    /** The command that starts the CLI from an npm prefix installed with `--ignore-scripts`. */
    command(prefix: string): string[];
    /** Where the CLI reads settings that nothing else can override. */
    managedDir?: string;
    wire(launch: AgentLaunch): Wiring;
    /** Answers first-run dialogs ahead, and throws if the CLI would ignore its wiring. Runs as the account. */
    prepareHome(launch: AgentLaunch, variables: Record<string, string>): Promise<void>;
    /** Whether the hook reports when the CLI starts, so that a prompt can wait for proof that it is wired. */
    reportsAtStart: boolean;
    /** Whether the screen shows the CLI's own prompt box, and no dialog or login that would take typed text. */
    isReady(screen: string): boolean;
    /** Runs as the account. */
    isSignedIn(home: string, variables: Record<string, string>): boolean;
    /** Start a login that works from another machine's browser, then exit. First call `prepareHome` with no variables. */
    signInArgs: string[];
    /** The variables that a person may store for this CLI. */
    variables: { name: string; label: string; signsIn: boolean }[];
  };
}
