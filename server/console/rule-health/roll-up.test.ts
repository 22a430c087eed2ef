import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openDatabase } from '../database/client';
import { migrate, readMigrations } from '../database/migrate';
import { rollUp } from './roll-up';

test('a call counts as run only when its outcome is known, and only once', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'agent-guard-db-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = path.join(folder, 'test.db');
  migrate(file, readMigrations('prisma/migrations'));
  const db = await openDatabase(file);
  await db.$executeRaw`PRAGMA foreign_keys = OFF`;
  const call = { sessionId: 'none', type: 'tool_call', at: new Date() };
  const data = { tool: 'Bash', input: {}, cwd: '/', summary: '', decision: 'nudge', ruleIds: ['rule'] };
  const outcomes = ['running', 'ok', 'failed', 'stopped', 'unknown', 'damaged'];
  await db.event.createMany({ data: outcomes.map((outcome) => ({ ...call, data: { ...data, outcome } })) });

  await rollUp(db);
  expect(await db.ruleDay.findMany()).toMatchObject([{ hits: 5, ran: 2, failed: 1 }]);
  await db.event.update({ where: { id: 1 }, data: { data: { ...data, outcome: 'failed' } } });
  await rollUp(db);
  expect(await db.ruleDay.findMany()).toMatchObject([{ hits: 5, ran: 3, failed: 2 }]);
  await db.$disconnect();
});
