import { expect } from '@playwright/test';
import type { Client, SessionHandle } from './client';

/** Saves the rule `no-forbidden`, which blocks any command with that word. */
export async function blockForbidden(owner: Client): Promise<void> {
  const { revision } = await owner.get('/api/guardrails');
  const rule = {
    id: 'no-forbidden',
    action: 'block',
    any: ['forbidden'],
    message: 'Not that.',
    meta: { why: 'A test.' },
  };
  await owner.put('/api/guardrails', { revision, extends: ['recommended'], rules: [rule] });
}

/** Saves a rule, launches a guarded shell that breaks it, and finds the block in all three places. */
export async function doMainJob(owner: Client): Promise<SessionHandle> {
  await blockForbidden(owner);
  const { id: projectId } = await owner.post('/api/projects', { name: 'main job' });
  const session = await owner.launch({
    projectId,
    prompt: 'touch forbidden\necho "files: $(ls | wc -l), as $(id -un)"',
  });

  const screen = await session.waitForScreen(/files: \d/);
  expect(screen).toContain(`files: 0, as ${(await session.view()).account}`);
  await expect.poll(() => owner.inbox()).toMatchObject([{ kind: 'block', sessionId: session.id }]);
  expect((await session.view()).doingNow.tone).toBe('amber');
  expect(await session.events('guardrail_blocked')).toMatchObject([{ ruleId: 'no-forbidden' }]);
  return session;
}
