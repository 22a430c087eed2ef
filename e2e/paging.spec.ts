import { MAX_COUNTED_ITEMS } from '@/common/limits';
import { INBOX_RANKS } from '@/server/console/inbox/schemas';
import type { Client } from './support/client';
import { inDatabase } from './support/database';
import { expect, test } from './support/test';

async function idsOf(who: Client, route: string, limit: number): Promise<string[]> {
  const ids: string[] = [];
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page = await who.get(`/api/${route}&limit=${limit}${cursor && `&cursor=${cursor}`}`);
    ids.push(...page.items.map(({ id }: { id: string }) => id));
    cursor = page.next;
  }
  return ids;
}

test('small pages add up to the whole list, through equal times and a deleted row', async ({ app }) => {
  const member = await app.addPerson('Mia Member');
  inDatabase(app, (db) => {
    db.exec(`INSERT INTO Snapshot VALUES ('none', '{}')`);
    const addSession = db.prepare(`
      INSERT INTO Session (id, name, personId, state, createdAt, endedAt, agent, permissionMode, branch, folder, revision, snapshotHash, keeperSecretHash, ending)
      VALUES (@id, @id, @personId, 'stopped', @at, @at, 'shell', 'bypass', 'b', 'f', 0, 'none', '', '{"reason": "Done."}')`);
    const addItem = db.prepare(`
      INSERT INTO InboxItem (id, kind, rank, sessionId, personId, key, data, status, updatedAt, closedAt, decidedBy)
      VALUES (@id || @status, @kind, @rank, @id, @personId, '', '{}', @status, @at, iif(@status = 'open', NULL, @at), @decidedBy)`);
    for (let n = 0; n < 24; n++) {
      const row = {
        id: `s${n}`,
        personId: n % 2 ? member.id : app.owner.id,
        at: `${new Date().getFullYear() + 1}-01-01T00:00:0${n % 5}.000+00:00`,
      };
      const kind = (['approval', 'dispute', 'block'] as const)[n % 3] ?? 'block';
      addSession.run(row);
      for (const status of ['open', 'acknowledged']) {
        addItem.run({
          ...row,
          kind,
          rank: INBOX_RANKS[kind],
          status,
          decidedBy: kind === 'approval' ? 'members' : null,
        });
      }
    }
  });

  // A member has every request that any member may decide, and their own blocks.
  const lists = ['sessions?', 'sessions?group=ended', 'sessions?search=mia', 'inbox?view=open', 'inbox?view=done'];
  for (const route of lists) {
    for (const who of [app.owner, member]) {
      const whole = await idsOf(who, route, 500);
      expect(whole, route).toHaveLength(who === member || route.includes('search') ? 12 : 24);
      expect(await idsOf(who, route, 5), route).toEqual(whole);
    }
  }
  // One session each with a request for any member, a dispute, and a block; first the owner's, then the member's.
  for (const view of ['open', 'done']) {
    const counts = ['s0', 's4', 's2', 's3', 's1', 's5'].map(
      async (id) => (await idsOf(member, `inbox?view=${view}&sessionId=${id}`, 5)).length,
    );
    expect(await Promise.all(counts)).toEqual([1, 0, 0, 1, 0, 1]);
  }
  expect(await member.get('/api/inbox/count')).toEqual({ open: 12, requests: 8 });

  const { items, next } = await app.owner.get('/api/sessions?limit=5');
  inDatabase(app, (db) => db.prepare('DELETE FROM Session WHERE id = ?').run(items.at(-1).id));
  expect((await app.owner.get(`/api/sessions?cursor=${next}`)).items).toHaveLength(19);
  expect((await app.owner.request('GET', '/api/sessions?cursor=nonsense')).status).toBe(400);
});

test('searches, counts and large writes go a stretch at a time, and miss nothing', async ({ app }) => {
  const { owner } = app;
  inDatabase(app, (db) =>
    db.exec(`
      INSERT INTO Snapshot VALUES ('none', '{}');
      CREATE TEMP TABLE numbers AS
        WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < 44999)
        SELECT n, strftime('%Y-%m-%dT%H:%M:%f+00:00', 'now', -(n / 7) || ' seconds') AS at FROM up;
      INSERT INTO Session (id, name, personId, state, createdAt, endedAt, agent, permissionMode, branch, folder, revision, snapshotHash, keeperSecretHash, ending)
        SELECT 's' || n, iif(n % 10000 < 14, 'a_b', iif(n = 99, 'a-b', 'other')), '${owner.id}', 'stopped', at, at, 'shell', 'bypass', 'b', 'f', 0, 'none', '', '{"reason": "Done."}' FROM numbers;
      INSERT INTO InboxItem (id, kind, rank, sessionId, personId, key, data, updatedAt)
        SELECT n, 'block', 2, 's' || n, '${owner.id}', '', '{}', at FROM numbers WHERE n <= ${MAX_COUNTED_ITEMS};
      INSERT INTO Event (sessionId, type, at, data) SELECT 's' || (n % 2), 'prompt', at, '{}' FROM numbers WHERE n < 2400`),
  );
  // Some matches share their time with the end of a stretch, and `_` is no wildcard.
  for (const route of ['sessions?search=A_B', 'sessions?search=a_b&group=ended']) {
    const found = await idsOf(owner, route, 500);
    expect([found.length, new Set(found).size], route).toEqual([70, 70]);
  }
  expect(await owner.get('/api/sessions?agent=gemini')).toEqual({ items: [], next: expect.any(String) });
  expect(await owner.get('/api/inbox/count')).toEqual({ open: MAX_COUNTED_ITEMS, requests: 0 });
  await owner.post('/api/inbox/acknowledge');
  expect(await owner.get('/api/inbox/count')).toEqual({ open: 0, requests: 0 });

  expect((await owner.request('DELETE', '/api/sessions/s0')).status).toBe(200);
  const left = inDatabase(app, (db) => db.prepare('SELECT sessionId, COUNT(*) FROM Event GROUP BY 1').raw().all());
  expect(left).toEqual([
    ['s0', 1200],
    ['s1', 1200],
  ]);
});

test('an empty parameter or body is none, and a filter that could match nothing is refused', async ({ app }) => {
  const { owner } = app;
  const { path } = await owner.launch({ projectId: await app.addProject() });
  for (const route of [`${path}/events?cursor=`, '/api/audit?cursor=&action=', '/api/audit?cursor=99999999']) {
    expect((await owner.get(route)).items, route).not.toEqual([]);
  }
  expect((await owner.request('POST', `${path}/resume`)).status).toBe(200);

  const refusalOf = async (route: string, body?: object) =>
    (await owner.request(body ? 'POST' : 'GET', route, body)).body.error?.message;
  expect(await refusalOf(`${path}/events?types=prompt,blocked`)).toMatch(/^types\.1: .*guardrail_blocked/);
  expect(await refusalOf('/api/audit?action=person')).toMatch(/^action: Must be an action/);
  expect(await refusalOf('/api/audit?from=soon')).toMatch(/^from: Must be a date/);
  expect(await refusalOf('/api/audit?to=10000-01-01')).toMatch(/^to: Must be in the years/);
  expect(await refusalOf('/api/inbox?cursor=x')).toMatch(/^cursor: /);
  expect(await refusalOf('/api/sessions', { projectId: 1 })).toBe('projectId: Must be text; agent: Required');
  expect(await refusalOf('/api/projects', { name: '\ud800' })).toBe('name: Must be one line of plain text');
});
