import type { AgentManifest, CliFacts } from '@/common/agents/manifest';
import type { Fields } from '../json';
import type { ToolCall } from '../types';

/** How a call that ran has ended. It is `unknown` where the CLI reports a success and a failure alike. */
export interface Ending {
  outcome: 'ok' | 'failed' | 'unknown';
  error?: string;
}

/** A hook payload, freed of its CLI's spelling. */
export type HookEvent = {
  conversationId?: string;
} /** It names only a conversation that was resumed: a new one is not saved before its first prompt. */ & (
  | { kind: 'session_start' }
  /** The person has left the conversation for an empty one, as with `/clear`. */
  | { kind: 'cleared' }
  | { kind: 'prompt'; text: string }
  /** Where the CLI gives no call id, a call and its result still get the same one, as do identical calls. */
  | { kind: 'call'; call: ToolCall; callId: string }
  /** `nativeEvent` is the CLI's own name for the event, where it has several and a reply must repeat it. */
  | ({ kind: 'result'; call: ToolCall; callId: string; durationMs?: number; nativeEvent?: string } & Ending)
  /** The CLI's own permission dialog, which the hook may answer. */
  | { kind: 'permission_request'; call: ToolCall }
  /** The CLI waits for something that only its terminal can answer. `aboutCall`: whether a call that passed may run. */
  | { kind: 'waiting'; text: string; aboutCall?: boolean }
  | { kind: 'turn_end' }
  /** The CLI has sat at its prompt for a while: the only sign, from some, of a turn cut short with Esc. */
  | { kind: 'quiet' }
  /** From a CLI whose sub-agents go on after their parent's turn has ended. */
  | { kind: 'subagent_end' }
  | { kind: 'other' }
);

export type Answer =
  /** `nudge` is for the model, with a result, a prompt, or a call where `nudgesOn` says so. `warning` is for the person. */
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
  /** Whether that folder is also mounted at the CLI's `managedDir`. */
  mounted: boolean;
  permissionMode: PermissionMode;
  model?: string;
  prompt?: string;
  /** The conversation to continue. */
  resume?: string;
}

export interface Wiring {
  /** File name in `wiringDir` to content. */
  files: Record<string, string>;
  args: string[];
  env: Record<string, string>;
}

/** The box in which a CLI takes prompts. */
export interface PromptBox {
  /** Whether the screen shows it, and no dialog or login that would take typed text. */
  isReady(screen: string): boolean;
  /** Whether the hook reports when the CLI starts, so that a prompt can wait for proof that it is wired. */
  reportsAtStart: boolean;
  /** Whether the screen asks, even under `bypass`, if a call may run, and Enter would say yes this once. */
  asksDespiteBypass?(screen: string): boolean;
}

/** A call that ran, or else an answer from the model, as a CLI has recorded it. */
export interface Work {
  /** For a call, a time before its hook was due, or else `callId` says which call the hook should have reported. */
  at: number;
  call?: ToolCall;
  callId?: string;
}

/** A CLI's own record of a session, in files of JSON lines. Runs as the account. */
export interface Transcripts {
  folders(launch: AgentLaunch): string[];
  /** Makes a reader for one file, which is given its lines in order. */
  reader(launch: AgentLaunch): (line: Fields) => Work[];
}

/** How the console runs it in a session. */
export interface Supervised {
  /** `prefix` is an npm prefix installed with `--ignore-scripts`, or else the folder of Agent Guard's own programs. */
  command(prefix: string): string[];
  /** The wiring's files are readable by the account's other sessions, so no variable's value may go into them. */
  wire(launch: AgentLaunch, variables?: Record<string, string>): Wiring;
  /** Answers first-run dialogs ahead, and throws if the CLI would ignore its wiring. Runs as the account. */
  prepareHome?(launch: AgentLaunch, variables: Record<string, string>): Promise<void>;
  /** Where the first prompt is typed. Without one, `wire` hands the prompt over. */
  promptBox?: PromptBox;
  /** How work that passes the hook by is noticed. The guarded shell has no such way to work. */
  transcripts?: Transcripts;
  signIn?: {
    /** Runs as the account. */
    isSignedIn(home: string, variables: Record<string, string>): boolean;
    /** Start a login that works from another machine's browser, then exit. First call `prepareHome` with no variables. */
    args: string[];
  };
}

/** All that Agent Guard knows of something that a session can run: its manifest, and the code that speaks to it. */
export interface AgentAdapter extends AgentManifest {
  /** Throws on a payload that it cannot read. `folder` stands in for a missing `cwd` (default: this process's). */
  readEvent(payload: unknown, folder?: string): HookEvent;
  reply(event: HookEvent, answer: Answer): HookReply;
  /** The conversation on screen, from the terminal's title, where no hook event says that it was `cleared`. */
  conversationInTitle?(title: string): { idPrefix: string; beganAt: number } | undefined;
  supervised: Supervised;
}

/** An agent CLI, which can also be guarded without the console. */
export interface CliAdapter extends AgentAdapter {
  cli: CliFacts;
  supervised: Required<Supervised>;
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
}
