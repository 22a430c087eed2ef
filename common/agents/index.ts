import { CLAUDE } from './claude';
import { CODEX } from './codex';
import { GEMINI } from './gemini';
import type { AgentManifest, CliFacts, CliManifest } from './manifest';
import { GUARDED_SHELL } from './shell';

export const CLI_MANIFESTS: CliManifest[] = [CLAUDE, CODEX, GEMINI];
export const CLIS: CliFacts[] = CLI_MANIFESTS.map(({ cli }) => cli);
/** Everything that a session can run. */
export const MANIFESTS: AgentManifest[] = [...CLI_MANIFESTS, GUARDED_SHELL];

/** Where the CLIs keep their logins, below a home folder. */
export const LOGIN_FILES: string[] = CLIS.map(loginPath);

export function loginPath({ configFolder, loginFile }: CliFacts): string {
  return `${configFolder}/${loginFile}`;
}

export function findManifest(id: string): AgentManifest | undefined {
  return MANIFESTS.find((manifest) => manifest.id === id);
}

export function nameOfAgent(id: string): string {
  return findManifest(id)?.name ?? id;
}
