import type { ProviderId } from '../model-providers';

/** The plain facts about something that a session can run. What takes code is in its adapter, in `guard/agents/`. */
export interface AgentManifest {
  id: string;
  name: string;
  /** What a person gives it to do. Only prompts make a conversation, which Resume continues. */
  takes: 'prompt' | 'command';
  /** The event whose answer carries a call's own nudge to the model. */
  nudgesOn: 'call' | 'result';
  /** False where a call's `cwd` is only the session's folder. */
  reportsFolder: boolean;
  namesSubagents: boolean;
  /** Absent for what ships with Agent Guard. */
  cli?: CliFacts;
}

export interface CliManifest extends AgentManifest {
  cli: CliFacts;
}

export interface CliFacts {
  /** The name of its command. */
  program: string;
  npmPackage: string;
  testedVersion: string;
  /** Its own folder, below a project or a home folder. */
  configFolder: string;
  /** The files and folders in `configFolder` that decide which hooks run. */
  hookSettings: string[];
  /** The file in `configFolder` that holds a login. */
  loginFile: string;
  /** Where it reads the machine's settings, which outrank a project's and an account's. */
  managedDir: string;
  /** Its commands that switch hooks off, in the notation of `guard/checks/support/recogniser.ts`. */
  hookCommands: string[];
  /** Whose API it speaks. */
  provider: ProviderId;
  /** With one of these variables it signs in with a cloud's own credentials, and uses no key. */
  cloudSwitches: string[];
  /** The variables that Settings → Account offers for it. */
  variables: { name: string; label: string; signsIn: boolean }[];
  /** Variables that could move its settings or switch its hooks off. Each release adds some, so this is wide. */
  reservedVariables: RegExp;
  /** Those of them that are known to do neither. */
  harmlessVariables: RegExp;
}
