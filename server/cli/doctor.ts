import { spawnSync } from 'node:child_process';
import { accessSync, closeSync, constants, mkdirSync, openSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AGENTS } from '@/guard/agents';
import type { CliAdapter } from '@/guard/agents/adapter';
import { messageOf } from '@/guard/errors';
import { tryJson } from '@/guard/json';
import { PROBE_TOOL, type Probe } from '@/guard/standalone/respond';
import { reviewLog } from './audit';
import { print, printReview } from './output';
import { projectFolder, settingsPath, wiredCommand } from './project';
import { callerSettings, reviewRules } from './rules';

const RESIDENT_WAIT_MS = 3000;

export async function doctor(dir: string): Promise<void> {
  const project = projectFolder(dir);
  const wired = Object.values(AGENTS).flatMap((agent) => {
    const command = wiredCommand(settingsPath(project, agent), agent);
    return command ? [{ agent, command }] : [];
  });
  if (wired.length === 0) fail(`No hook is wired in ${project}. Run: agent-guard install`);

  const probes: Probe[] = [];
  for (const { agent, command } of wired) probes.push(...(await examineHook(agent, command, project)));
  const rulesFiles = probes.length > 0 ? probes.map(({ rulesFile }) => rulesFile) : [callerSettings().rulesFile];
  for (const file of new Set(rulesFiles)) printReview(reviewRules(file));
  for (const log of new Set(probes.map(({ auditLog }) => auditLog))) await examineLog(log);
  if (probes.some(({ dryRun }) => dryRun)) fail('AGENT_GUARD_DRYRUN is set, so verdicts are logged and not enforced.');
}

function fail(report: string): void {
  printReview({ sound: false, report });
}

async function examineHook(agent: CliAdapter, command: string, project: string): Promise<Probe[]> {
  const culprit = agent.project.switchedOff(project, homedir());
  if (culprit) {
    fail(`${agent.name}: the hook is wired, but ${culprit} switches it off.`);
    return [];
  }
  const deadline = performance.now() + RESIDENT_WAIT_MS;
  let last = sendProbe(command, project);
  // The first call starts the resident.
  while (last && !last.probe.resident && performance.now() < deadline) {
    await setTimeout(100);
    last = sendProbe(command, project);
  }
  if (!last) {
    fail(`${agent.name}: the hook is wired, but let a test call through. Run: agent-guard install --agent ${agent.id}`);
    return [];
  }
  const slowly = last.probe.resident ? '' : ', without the resident, which could not start';
  print(`✓ ${agent.name}: the hook is live. It blocked a test call in ${Math.round(last.milliseconds)} ms${slowly}.`);
  if (agent.project.afterInstall) print(`  If you have not yet: ${agent.project.afterInstall}`);
  return [last.probe];
}

/** Runs the wired command as the agent CLI would. */
function sendProbe(command: string, project: string): { probe: Probe; milliseconds: number } | undefined {
  const start = performance.now();
  const { status, stderr } = spawnSync('/bin/sh', ['-c', command], {
    input: JSON.stringify({ tool_name: PROBE_TOOL, tool_input: {}, cwd: project }),
    cwd: project,
    encoding: 'utf8',
    timeout: 10_000,
  });
  const probe = status === 2 ? (tryJson(stderr) as Probe | undefined) : undefined;
  return probe && { probe, milliseconds: performance.now() - start };
}

async function examineLog(log: string): Promise<void> {
  try {
    mkdirSync(path.dirname(log), { recursive: true, mode: 0o700 });
    closeSync(openSync(log, 'a', 0o600));
    accessSync(path.dirname(log), constants.W_OK);
    printReview(await reviewLog(log));
  } catch (error) {
    fail(`The audit log cannot be written (${messageOf(error)})`);
  }
}
