import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import path from 'node:path';
import { type Environment, localWorld, type World } from '../world';

/** What the caller's environment asks of the standalone guard. Paths are absolute. */
export interface Settings {
  env: Environment;
  /** The caller's working folder. */
  folder: string;
  home: string;
  stateFolder: string;
  /** Without one, the default packs apply. */
  rulesFile?: string;
  auditLog: string;
  dryRun: boolean;
  nudgeAsBlock: boolean;
  checkpoints: boolean;
}

export function readSettings(env: Environment, folder: string): Settings {
  const home = env.HOME || userInfo().homedir;
  // An agent's `cd` moves the hook's folder, and must not change which file a relative path names.
  const base = projectFolder(env) ?? folder;
  const resolve = (file: string): string =>
    path.resolve(
      base,
      file.replace(/^~(?=\/)/, () => home),
    );
  const stateFolder = path.resolve(home, env.XDG_STATE_HOME || '.local/state', 'agent-guard');
  return {
    env,
    folder,
    home,
    stateFolder,
    rulesFile: env.AGENT_GUARD_RULES ? resolve(env.AGENT_GUARD_RULES) : undefined,
    auditLog: env.AGENT_GUARD_AUDIT ? resolve(env.AGENT_GUARD_AUDIT) : `${stateFolder}/audit.jsonl`,
    dryRun: env.AGENT_GUARD_DRYRUN === '1',
    nudgeAsBlock: env.AGENT_GUARD_NUDGE_AS_BLOCK === '1',
    checkpoints: env.AGENT_GUARD_CHECKPOINTS !== '0',
  };
}

/** Gemini CLI sets Claude Code's variable too. */
function projectFolder(env: Environment): string | undefined {
  return env.CLAUDE_PROJECT_DIR || undefined;
}

/** The repository that the agent was started in, or else that folder itself. */
export function workspaceOf({ env, home }: Settings, cwd: string): string {
  const start = path.resolve(projectFolder(env) ?? cwd);
  return repositoryOf(start, home) ?? start;
}

export function worldOf(settings: Settings, cwd: string): World {
  const { env, home, rulesFile, auditLog, stateFolder } = settings;
  const protectedPaths = [stateFolder, auditLog, ...(rulesFile ? [rulesFile] : [])].filter(
    (file) => file !== '/dev/null',
  );
  return localWorld({ workspace: workspaceOf(settings, cwd), home, env, protectedPaths });
}

/** A repository of dotfiles does not make the whole home a workspace. */
function repositoryOf(start: string, home: string): string | undefined {
  for (let folder = start; folder !== '/' && folder !== path.resolve(home); folder = path.dirname(folder)) {
    if (existsSync(`${folder}/.git`)) return folder;
  }
  return undefined;
}
