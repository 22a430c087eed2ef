// Stands for an agent inside a session: it runs the hook before each call and perhaps after it, and runs no command.
// Each session makes its own calls, as one Node process cannot start 300 hooks a second.
import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { quote } from 'shlex';
import type { SessionHandle } from '@/e2e/support/client';
import type { TestConsole } from '@/e2e/support/console';
import { hookCommand } from '@/guard/hook/command';
import commands from '../fixtures/commands.json';

export interface Share {
  index: number;
  sessions: number;
  callsPerSecond: number;
  seconds: number;
  reportsResults: boolean;
}

export interface TimedCall {
  at: number;
  ms: number;
  checked: boolean;
}

/** Times are in microseconds. `read` waits without starting a process. */
const scriptFor = (hook: string): string => `
: > times
while IFS=$'\\t' read -r -u 3 due before after; do
  wait=$(( $1 * 1000 + due - \${EPOCHREALTIME/./} ))
  if (( wait > 0 )); then printf -v pause %d.%06d $((wait / 1000000)) $((wait % 1000000)); read -t $pause; fi
  begun=\${EPOCHREALTIME/./}
  /bin/sh -c ${quote(hook)} <<< "$before" > answer 2>&1
  ended=\${EPOCHREALTIME/./}
  read -r answer < answer
  echo "$begun $ended $answer" >> times
  [[ -z $after ]] || /bin/sh -c ${quote(hook)} <<< "$after" > /dev/null
done 3< calls
read -t 2 # until the others have made their last calls
echo Agent finished
`;

/** Writes `agent.sh` into the checkout. It takes the time at which to start, in milliseconds. */
export async function prepareAgent(
  app: TestConsole,
  session: SessionHandle,
  share: Share,
): Promise<{ calls(): TimedCall[] }> {
  const { layout } = app;
  const cwd = (await session.view()).workspace as string;
  const shim = path.join(layout.runtimes, readdirSync(layout.runtimes)[0] ?? '', 'dist/shim.pl');
  const lines: string[] = [];
  for (let turn = share.index; turn < share.callsPerSecond * share.seconds; turn += share.sessions) {
    const call = {
      cwd,
      tool_name: 'Bash',
      tool_use_id: randomUUID(),
      tool_input: { command: commands[turn % commands.length] },
    };
    const payloads = ['PreToolUse', ...(share.reportsResults ? ['PostToolUse'] : [])].map((name) =>
      JSON.stringify({ hook_event_name: name, ...call }),
    );
    lines.push(`${[Math.round((turn * 1e6) / share.callsPerSecond), ...payloads].join('\t')}\n`);
  }
  writeFileSync(path.join(cwd, 'calls'), lines.join(''));
  writeFileSync(
    path.join(cwd, 'agent.sh'),
    scriptFor(hookCommand({ shim, socket: layout.session(session.id).hookSocket })),
  );

  const timed = (line: string): TimedCall => {
    const [begun = 0, ended = 0] = line.split(' ', 2).map((microseconds) => Number(microseconds) / 1000);
    return { at: begun, ms: ended - begun, checked: !line.includes('systemMessage') };
  };
  return { calls: () => readFileSync(path.join(cwd, 'times'), 'utf8').trim().split('\n').map(timed) };
}
