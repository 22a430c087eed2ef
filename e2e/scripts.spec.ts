import { writeFileSync } from 'node:fs';
import { runLine } from './drills/drill';
import { eventually } from './support/client';
import { expect, test } from './support/test';

test('an approval of a script lasts only while the script stays as it was', async ({ app }) => {
  const rule = { id: 'ships', action: 'ask', match: 'commands', any: ['^touch shipped'], message: 'Ask first.' };
  await app.owner.put('/api/guardrails', { ...(await app.owner.get('/api/guardrails')), rules: [rule] });
  const session = await app.owner.launch({ projectId: await app.addProject() });
  await session.waitForState('idle');
  const workspace = (await session.view()).workspace!;
  const write = (name: string) => writeFileSync(`${workspace}/inner.sh`, `echo\ntouch shipped-${name}\n`);
  writeFileSync(`${workspace}/ship.sh`, 'sh inner.sh\n');

  async function approve(meanwhile = () => {}) {
    await session.type('sh ship.sh\r');
    const request = await session.waitForRequest();
    expect(JSON.stringify(request)).toContain('inner.sh:2');
    meanwhile();
    await app.owner.post(`/api/inbox/${request.id}/decision`, { decision: 'approve', remember: true });
    const { outcome } = await eventually('the call to end', async () => {
      const call = (await session.events('tool_call')).at(-1)!;
      return ['ok', 'stopped'].includes(String(call.outcome)) && call;
    });
    await session.waitForState('idle');
    return outcome;
  }

  write('a');
  expect(await approve()).toBe('ok');
  expect(await runLine(session, 'sh ship.sh')).toMatchObject({ asked: false, outcome: 'ok' });
  write('b');
  expect(await approve(() => write('c'))).toBe('stopped');
  await session.waitForScreen('changed while it waited');
  expect(await runLine(session, 'sh ship.sh')).toMatchObject({ asked: true, outcome: 'stopped' });
});
