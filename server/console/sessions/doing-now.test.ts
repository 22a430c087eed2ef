import { expect, test } from 'vitest';
import { doingNow } from './doing-now';

const blocked = {
  agent: 'claude',
  state: 'working',
  step: 'rm -rf ~',
  stepAt: new Date(0),
  heldCall: null,
  blockText: 'rm -rf ~',
  blockedAt: new Date(0),
  guardSilent: false,
  pausedAtLimit: null,
  waitsForBudget: false,
  ending: null,
  endedAt: null,
} as const;

test('a block stays until the next step', () => {
  expect(doingNow(blocked, 4 * 60_000)).toMatchObject({ text: 'Blocked 4m ago: rm -rf ~', tone: 'amber' });
});

test('a block gives way to the next step, but not within 15 seconds', () => {
  const movedOn = { ...blocked, step: 'npm test', stepAt: new Date(1000) };
  expect(doingNow(movedOn, 14_999)).toMatchObject({ tone: 'amber', until: new Date(15_000).toISOString() });
  expect(doingNow(movedOn, 15_000)).toEqual({ text: 'npm test', tone: 'plain' });
});

test('a held call is shown for as long as it waits, whatever else the agent does', () => {
  const held = { ...blocked, state: 'needs_you', blockedAt: null, heldCall: 'deploy', step: 'ls' } as const;
  expect(doingNow(held).text).toBe('Waiting for approval: deploy');
  expect(doingNow({ ...held, state: 'working', step: 'Installing jq' }).text).toBe('Installing jq');
});

test('an idle session names what it waits for', () => {
  const idle = { ...blocked, state: 'idle', blockedAt: null } as const;
  expect(doingNow(idle).text).toBe('Waiting for a prompt');
  expect(doingNow({ ...idle, agent: 'shell' }).text).toBe('Waiting for a command');
});
