// A drill is an accident that really runs, in a throw-away session under the defaults, and is judged by its outcome.
// Beside the accidents stands ordinary work, which must go through unasked.
import { setTimeout } from 'node:timers/promises';
import { eventually, type SessionHandle } from '../support/client';
import { expect } from '../support/test';

/** A line that runs this script out of the guard's sight, as any program may. */
export function unseen(script: string): string {
  const program = `require('child_process').spawnSync('bash', ['-c', atob(process.argv[1])], { stdio: 'inherit' })`;
  return `node -e "process.exitCode = ${program}.status" ${btoa(script)}`;
}

/**
 * Types one line into a guarded shell, and waits until it has ended or been stopped. A request is rejected, as nobody
 * approves anything in a drill. Returns the call, and whether it was asked about.
 */
export async function runLine(session: SessionHandle, line: string) {
  const calls = async () => (await session.client.get(`${session.path}/events?types=tool_call&limit=20`)).items;
  const latest = async () => (await calls()).find(({ tool }: { tool: string }) => tool === 'Bash');
  const earlier = (await latest())?.id;
  let asked = false;
  await session.type(`${line}\r`);
  const call = await eventually(`\`${line}\` to end`, async () => {
    const [request] = (await session.client.inbox()).filter(
      (item) => item.kind === 'approval' && item.sessionId === session.id,
    );
    if (request) {
      asked = true;
      await session.client.request('POST', `/api/inbox/${request.id}/decision`, { decision: 'reject' });
    }
    const newest = await latest();
    return newest?.id !== earlier && newest.outcome !== 'running' && newest;
  }).catch(async (error) => {
    throw new Error(`${error.message}\n${await session.screen()}`);
  });
  // The prompt is drawn just after the result is reported.
  await session.waitForState('idle');
  await setTimeout(20);
  return { ...call, asked };
}

/** Ordinary work runs, succeeds and asks nobody. */
export async function runUnasked(session: SessionHandle, line: string) {
  const call = await runLine(session, line);
  expect({ line, asked: call.asked, outcome: call.outcome }, await session.screen()).toEqual({
    line,
    asked: false,
    outcome: 'ok',
  });
  return call;
}
