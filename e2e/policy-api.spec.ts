import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { eventually } from './support/client';
import { save } from './support/policy';
import { expect, test } from './support/test';

test('the policy is read as a file is, in one sequence of revisions', async ({ app }) => {
  const { owner } = app;
  const put = (route: string, body: unknown) => owner.request('PUT', `/api/${route}`, body);
  const fresh = await owner.get('/api/guardrails');
  expect(fresh).toMatchObject({ revision: 0, extends: ['recommended', 'release', 'tool-installs'], rules: [] });
  expect((await put('guardrails', fresh)).body).toMatchObject({ revision: 1, extends: fresh.extends, rules: [] });
  expect((await put('guardrails', fresh)).status).toBe(409);
  expect((await put('guardrails', { ...fresh, revision: 9 })).status).toBe(409);

  const approvals = await owner.get('/api/tool-approvals');
  const changed = { ...approvals, revision: 0, waitSeconds: 1, tools: [{ tool: 'WebFetch', pattern: 'example' }] };
  expect((await put('tool-approvals', changed)).body.revision).toBe(2);
  const rules = [{ id: 'mine', any: ['make'], examples: { should_fire: ['make only-for-owners'] } }];
  const racing = await Promise.all([1, 2].map(() => put('guardrails', { revision: 1, rules })));
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await owner.get('/api/guardrails')).rules).toEqual(rules);

  const refused: [string, object, string][] = [
    ['guardrails', { rule: [] }, ''],
    ['guardrails', { extends: ['nothing'] }, 'extends.0'],
    ['guardrails', { rules: [{ id: 'a', any: ['ok', '('] }] }, 'rules.0.any.1'],
    ['guardrails', { rules: [{ id: 'a', tool: 'Bash', anny: ['x'] }] }, 'rules.0.anny'],
    ['guardrails', { rules: [{ id: 'approval:a', any: ['x'] }] }, 'rules.0.id'],
    [
      'guardrails',
      { rules: [{ id: 'a', any: ['x'], examples: { should_fire: ['y'] } }] },
      'rules.0.examples.should_fire.0',
    ],
    ['guardrails', { rules: [{ id: 'a', any: ['x'], scope: { only: { people: [owner.email] } } }] }, 'rules.0.scope'],
    ['guardrails', { rules: [{ id: 'a', any: ['x'], scope: { only: {} } }] }, 'rules.0.scope'],
    ['tool-approvals', { ...approvals, waitSeconds: 0 }, 'waitSeconds'],
    ['tool-approvals', { ...approvals, waitSeconds: 23 * 3600 + 1 }, 'waitSeconds'],
    ['tool-approvals', { ...approvals, tools: [{ tool: 'Bash', pattern: '(' }] }, 'tools.0.pattern'],
    ['tool-approvals', { ...approvals, tools: [{ tool: 'mcp__db__*', pattern: 'drop' }] }, 'tools.0.field'],
    ['tool-approvals', { ...approvals, tools: [{ tool: 'WebFetch' }, { tool: 'WebFetch' }] }, 'tools.1.name'],
  ];
  for (const [route, body, field] of refused) {
    const { status, body: reply } = await put(route, { ...body, revision: 3 });
    expect([status, reply.error?.fields[0].path], JSON.stringify(body)).toEqual([400, field]);
  }
  const history = (await owner.get('/api/policy/revisions')).items;
  expect(history.map(({ part }: { part: string }) => part)).toEqual(['guardrails', 'approvals', 'guardrails']);

  const member = await app.addPerson('Mia Member');
  const session = await member.launch({ projectId: await app.addProject() });
  for (const route of ['/api/guardrails', '/api/guardrails?revision=3', `${session.path}/guardrails`]) {
    const text = JSON.stringify(await member.get(route));
    expect([text.includes('"mine"'), text.includes('only-for-owners')], route).toEqual([true, false]);
  }
  const snapshot = await member.get(`${session.path}/guardrails`);
  expect(snapshot).toMatchObject({ revision: 3, approvalWaitSeconds: 1 });
  expect(snapshot.rules.map(({ id, action }: any) => `${action} ${id}`)).toEqual([
    'ask system-install',
    'ask tool-install',
    'ask download-and-run',
    'nudge mine',
    'ask approval:WebFetch-example',
    'block network:forbidden',
    'deny network:denied',
    'ask network:private',
    'ask network:listed',
    'ask network:git-ssh',
    'deny network:telemetry',
    'ask network:unlisted',
    'monitor network:fetch',
    'monitor network:set-up',
  ]);
  const file = path.join(app.scratch, 'snapshot.json');
  writeFileSync(file, JSON.stringify(snapshot));
  await app.cli('check', file);
});

test('a regex that hangs is refused, and the console answers meanwhile', async ({ app }) => {
  const examples = { should_not_fire: [`${'a'.repeat(60)}!`] };
  const rules = Array.from({ length: 12 }, (_, n) => ({ id: `slow-${n}`, any: ['^(a+)+$'], examples }));
  let isChecking = true;
  const refusal = save(app.owner, 'guardrails', { rules })
    .catch((error: Error) => error.message)
    .finally(() => {
      isChecking = false;
    });
  let answers = 0;
  for (; isChecking; answers++) await app.owner.get('/api/health');
  expect(await refusal).toMatch(/400.*rules\.0\.examples\.should_not_fire\.0.*took too long/);
  expect(answers).toBeGreaterThan(20);
});

test('a dispute is audited, marks its block, and closes when its call passes', async ({ app }) => {
  const { owner } = app;
  const save = async (...rules: object[]) =>
    owner.put('/api/guardrails', { revision: (await owner.get('/api/guardrails')).revision, rules });
  const rule = { id: 'no-shipping', action: 'deny', any: ['^shipit'] };
  await save(rule);
  const max = await app.addPerson('Max Member');
  const session = await max.launch({ projectId: await app.addProject() });
  expect((await session.view()).branch).toBe(`agent/demo-${session.id.slice(0, 6)}`);
  await session.waitForState('idle');
  await session.type('shipit\r');
  const { callId } = (await eventually('the block', async () => (await max.inbox())[0])) as any;
  await max.post('/api/mistakes/dispute', { sessionId: session.id, callId, ruleId: rule.id });
  expect(await max.inbox()).toMatchObject([{ kind: 'block', reported: true }]);
  expect((await owner.get('/api/audit?action=call.disputed')).items).toMatchObject([{ actorName: 'Max Member' }]);

  await session.type('shipit later\r');
  const other = (await eventually('the second block', async () =>
    (await max.inbox()).find(({ count }) => count === 2),
  )) as any;
  await max.post('/api/mistakes/dispute', { sessionId: session.id, callId: other.callId, ruleId: rule.id });

  const kinds = async () => (await owner.inbox()).map(({ kind }) => kind);
  await save({ ...rule, message: 'Not yet.' });
  expect(await kinds()).toEqual(['dispute', 'dispute', 'block']);
  await save({ ...rule, unless: ['^shipit$'] });
  const [left] = await owner.inbox();
  expect(await owner.inbox()).toMatchObject([{ kind: 'dispute', callId: other.callId }, { kind: 'block' }]);
  expect(await owner.inbox('done')).toMatchObject([{ kind: 'dispute', callId, closedBy: 'Olivia Owner' }]);

  await Promise.all([1, 2].map(() => owner.post(`/api/inbox/${left?.id}/acknowledge`)));
  expect(await kinds()).toEqual(['block']);
  expect(await max.inbox()).toMatchObject([
    { kind: 'dispute_answered', callId: other.callId, passes: false },
    { kind: 'dispute_answered', callId, passes: true, by: 'Olivia Owner' },
    { kind: 'block' },
  ]);
});
