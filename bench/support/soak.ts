import { readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { TestConsole } from '@/e2e/support/console';
import { callHook } from '@/e2e/support/traffic';
import { percentile, report } from '../report';

const PAUSE_MS = 250;

/** `VmRSS` is what the console holds now, and `VmHWM` the most it has held. */
export function memoryMb(app: TestConsole, field: 'VmRSS' | 'VmHWM'): number {
  const status = readFileSync(`/proc/${app.consolePid}/status`, 'utf8');
  return Number(status.match(new RegExp(`${field}:\\s+(\\d+)`))?.[1]) / 1024;
}

/** A new session each minute, watched, with about three tool calls and three reads a second. */
export async function soak(app: TestConsole, projectId: string, routes: string[], minutes: number): Promise<void> {
  const samples: number[] = [];
  let step = 0;
  while (samples.length < minutes) {
    const end = Date.now() + 60_000;
    const session = await app.owner.launch({ projectId });
    await session.waitForState('idle');
    const sockets = [app.owner.socket('/api/live'), app.owner.socket(`${session.path}/terminal`)];
    for (; Date.now() < end; step++) {
      await callHook(app, session.id, step % 20 === 0 ? 'cat .env' : `echo ${step}`);
      await app.owner.get(`/api/${routes[step % routes.length]}`);
      await setTimeout(PAUSE_MS);
    }
    await app.owner.post(`${session.path}/stop`);
    for (const socket of sockets) socket.terminate();
    samples.push(memoryMb(app, 'VmRSS'));
  }
  const name = `Soak of ${minutes} minutes`;
  console.log(`     ${name}, MB after each: ${samples.map(Math.round).join(' ')}`);
  report(`${name}: the console's memory, highest`, memoryMb(app, 'VmHWM'), 'MB', { atMost: 300 });
  const third = Math.ceil(minutes / 3);
  const growth = percentile(samples.slice(-third), 50) - percentile(samples.slice(-2 * third).slice(0, third), 50);
  report(`${name}: growth from the second third to the last`, growth, 'MB', { atMost: 10 });
}
