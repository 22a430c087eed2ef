// Which processes go when a session is over a limit. The agent's CLI is never among `tools`.
import { type SessionProcess, total } from './process-table';

/** A CLI that takes more of a limit than this leaves its commands no room, so killing them would not help. */
const CLI_SHARE = 0.8;
/** Of what the session's files have grown by, a process must have written this much to be at fault. */
const WRITER_SHARE = 0.1;

export interface Processes {
  cli: SessionProcess[];
  tools: SessionProcess[];
}

export function isCliTheHog({ cli }: Processes, of: 'memory' | 'threads', limit: number): boolean {
  return total(cli, of) > limit * CLI_SHARE;
}

/** The largest processes of the largest command, so that fifty compilers go before one dev server. */
export function memoryHogs({ cli, tools }: Processes, limit: number): SessionProcess[] {
  let excess = total([...cli, ...tools], 'memory') - limit;
  const hogs: SessionProcess[] = [];
  const commands = commandsOf(tools, 'memory');
  for (const each of commands.flatMap((command) => command.toSorted((a, b) => b.memory - a.memory))) {
    if (excess <= 0) break;
    hogs.push(each);
    excess -= each.memory;
  }
  return hogs;
}

/** The whole of the largest command, since any part that was left would start more. */
export function processHogs({ cli, tools }: Processes, limit: number): SessionProcess[] {
  let excess = total([...cli, ...tools], 'threads') - limit;
  const hogs: SessionProcess[] = [];
  for (const command of commandsOf(tools, 'threads')) {
    if (excess <= 0) break;
    hogs.push(...command);
    excess -= total(command, 'threads');
  }
  return hogs;
}

/** A loop that starts short-lived writers is one too, since a process is charged with what its ended children wrote. */
export function diskHogs({ tools }: Processes, writtenBefore: Map<number, number>, growth: number): SessionProcess[] {
  return tools.filter(({ pid, written }) => written - (writtenBefore.get(pid) ?? 0) > growth * WRITER_SHARE);
}

/**
 * Groups processes by the command that started them, the largest first. Those that have lost their parents, as a fork
 * bomb's do, stay together by their process group and name.
 */
function commandsOf(tools: SessionProcess[], by: 'memory' | 'threads'): SessionProcess[][] {
  const byPid = new Map(tools.map((each) => [each.pid, each]));
  const keys = new Map<number, string>();
  const commands = new Map<string, SessionProcess[]>();
  for (const each of tools) {
    const line = new Set([each]);
    let top = each;
    while (!keys.has(top.pid)) {
      const parent = byPid.get(top.parent);
      if (!parent || line.has(parent)) break;
      top = parent;
      line.add(top);
    }
    const key = keys.get(top.pid) ?? `${top.group} ${top.name}`;
    for (const { pid } of line) keys.set(pid, key);
    if (!commands.get(key)?.push(each)) commands.set(key, [each]);
  }
  return [...commands.values()]
    .map((members) => ({ members, size: total(members, by) }))
    .sort((a, b) => b.size - a.size)
    .map(({ members }) => members);
}
