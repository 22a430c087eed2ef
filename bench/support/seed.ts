import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import { COUNTERS, DAY_MS } from '@/common/analytics';
import type { TestConsole } from '@/e2e/support/console';
import { CHAIN_START, hashOf, link } from '@/guard/audit/chain';
import { DEFAULT_PACKS } from '@/guard/rules/expand';
import { openDatabase } from '@/server/console/database/client';
import { INBOX_RANKS } from '@/server/console/inbox/schemas';
import { rollUp } from '@/server/console/rule-health/roll-up';
import type { EventData, EventType } from '@/server/console/sessions/event-types';
import { Layout } from '@/server/protocol/layout';
import { type SampleCall, sampleCall, sampleRules, seededRandom } from './traffic';

export const LARGE = {
  ...{ people: 50, projects: 20, sessions: 10_000, events: 1_000_000, rules: 500, days: 80 },
  /** How many of the events are in the newest session. */
  longest: 100_000,
  /** How often each event occurs. Copies are much faster to make than new events. */
  copies: 1,
};
export type Sizes = typeof LARGE;

export interface Seeded {
  personIds: string[];
  projectIds: string[];
  /** Oldest first. All have ended. */
  sessionIds: string[];
}

type Row = Record<string, string | number | null>;
type Insert = (table: string, row: Row) => void;

/** Fills a new install with `days` of history that ends now. It stops the console meanwhile, and starts it again. */
export async function seed(app: TestConsole, given: Partial<Sizes> = {}): Promise<Seeded> {
  await app.stop();
  const { database } = new Layout(app.data, '');
  const sizes = { ...LARGE, ...given };
  const seeded = inBulk(database, (sqlite) => fill(sqlite, app.owner.id, sizes));
  const db = await openDatabase(database);
  await rollUp(db);
  await db.$disconnect();
  if (sizes.copies > 1) inBulk(database, (sqlite) => multiply(sqlite, seeded.sessionIds, sizes.copies));
  await app.serve();
  return seeded;
}

function inBulk<Result>(file: string, work: (sqlite: Database.Database) => Result): Result {
  const sqlite = new Database(file);
  // A write-ahead log would write every page twice. The console turns it on again.
  sqlite.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY');
  sqlite.exec('PRAGMA cache_size = -200000; PRAGMA foreign_keys = OFF');
  const result = sqlite.transaction(work)(sqlite);
  sqlite.close();
  return result;
}

/** Repeats every event, Inbox item and judged call, and scales the statistics to match. */
function multiply(sqlite: Database.Database, sessionIds: string[], copies: number): void {
  const eachCopy = `WITH RECURSIVE copy(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copy WHERE n < ${copies})`;
  const copyEvents = sqlite.prepare(`${eachCopy} INSERT INTO Event (sessionId, type, at, callId, data)
    SELECT sessionId, type, at, callId || '-' || n, data FROM copy CROSS JOIN Event WHERE sessionId = ?`);
  for (const id of sessionIds) copyEvents.run(id);
  const item = 'kind, rank, sessionId, personId, key, data, status, createdAt, updatedAt, closedAt';
  sqlite.exec(`
    ${eachCopy} INSERT INTO InboxItem (id, ${item}) SELECT id || '-' || n, ${item} FROM InboxItem CROSS JOIN copy;
    UPDATE RuleDay SET ${COUNTERS.map((counter) => `${counter} = ${counter} * ${copies}`)};
    UPDATE TrafficDay SET calls = calls * ${copies};
    UPDATE RollUp SET eventId = (SELECT max(id) FROM Event)`);

  const insert = inserter(sqlite);
  const judged = sqlite.prepare<[], Row>("SELECT * FROM AuditEntry WHERE action = 'call.judged'").all();
  let head = auditHead(sqlite);
  for (let copy = 1; copy < copies; copy++) {
    for (const { id, prev, hash, at, ...fields } of judged) {
      const entry = link({ ...fields, at: new Date(String(at)).toISOString() }, head);
      insert('AuditEntry', { ...entry, at: String(at) });
      head = entry.hash;
    }
  }
}

function auditHead(sqlite: Database.Database): string {
  return sqlite.prepare<[], string>('SELECT hash FROM AuditEntry ORDER BY id DESC').pluck().get() ?? CHAIN_START;
}

/** As Prisma stores it. */
function stamp(time: number): string {
  return new Date(time).toISOString().replace('Z', '+00:00');
}

function inserter(sqlite: Database.Database): Insert {
  const statements = new Map<string, Database.Statement>();
  return (table, row) => {
    const columns = Object.keys(row);
    const statement =
      statements.get(table) ??
      sqlite.prepare(
        `INSERT INTO "${table}" ("${columns.join('", "')}") VALUES (${columns.map((name) => `@${name}`)})`,
      );
    statements.set(table, statement);
    statement.run(row);
  };
}

function fill(sqlite: Database.Database, ownerId: string, sizes: Sizes): Seeded {
  const insert = inserter(sqlite);
  const start = Date.now() - sizes.days * DAY_MS;
  const createdAt = stamp(start);
  const ids = (count: number): string[] => Array.from({ length: count }, () => randomUUID());
  const [members, projectIds, sessionIds] = [ids(sizes.people - 1), ids(sizes.projects), ids(sizes.sessions)];
  const personIds = [ownerId, ...members];
  for (const [index, id] of members.entries()) {
    insert('Person', { id, name: `Member ${index}`, email: `m${index}@example.com`, createdAt, updatedAt: createdAt });
  }
  for (const [index, id] of projectIds.entries()) {
    insert('Project', { id, name: `service-${index}`, source: 'empty', createdAt });
  }

  const rules = sampleRules(sizes.rules, createdAt.slice(0, 10));
  const content = JSON.stringify({ extends: DEFAULT_PACKS, rules });
  const author = { authorId: ownerId, authorName: 'Olivia Owner', savedAt: createdAt };
  insert('PolicyRevision', { revision: 1, part: 'guardrails', content, summary: 'Added the rules', ...author });
  sqlite.prepare('UPDATE LibrarySize SET at = ?').run(stamp(start - DAY_MS));
  const snapshotHash = hashOf(content);
  insert('Snapshot', { hash: snapshotHash, content });

  const story: Story = { insert, random: seededRandom(), rules, auditHead: auditHead(sqlite) };
  const longest = Math.min(sizes.longest, sizes.events / 2);
  const length = (sizes.days * DAY_MS) / sizes.sessions;
  for (const [index, id] of sessionIds.entries()) {
    const from = start + index * length;
    const session = { id, name: `Fix order ${index}`, personId: personIds[index % personIds.length] ?? ownerId };
    insert('Session', {
      ...session,
      projectId: projectIds[Math.floor(story.random() * projectIds.length)] ?? null,
      ...{ state: 'stopped', createdAt: stamp(from), startedAt: stamp(from), endedAt: stamp(from + length) },
      ...{ agent: 'claude', permissionMode: 'bypass', branch: `agent/fix-${index}`, folder: `work/fix-${index}` },
      ...{
        revision: 1,
        snapshotHash,
        keeperSecretHash: '',
        ending: '{"state":"stopped","reason":"The agent exited."}',
      },
    });
    const events = index === sizes.sessions - 1 ? longest : (sizes.events - longest) / (sizes.sessions - 1);
    tellSession(story, session, Math.round(events / sizes.copies), from, length);
  }
  return { personIds, projectIds, sessionIds };
}

interface Story {
  insert: Insert;
  random: () => number;
  rules: SampleCall['rule'][];
  auditHead: string;
}

function tellSession(
  story: Story,
  { id: sessionId, name, personId }: { id: string; name: string; personId: string },
  events: number,
  from: number,
  length: number,
): void {
  const { insert, random } = story;
  for (let count = 0; count < events; ) {
    const time = from + (count / events) * length;
    const [at, callId] = [stamp(time), `toolu_${count}`];
    const add = <Type extends EventType>(type: Type, data: EventData[Type]): void => {
      insert('Event', { sessionId, type, at, callId, data: JSON.stringify(data) });
      count += 1;
    };
    const { rule, error, ...sample } = sampleCall(random, story.rules);
    const call = { ...sample, cwd: '/home/agent/project' };
    const decision = !rule || rule.action === 'monitor' ? 'allow' : rule.action;
    const isStopped = decision === 'deny' || decision === 'block';
    const ruleIds = rule ? [rule.id] : [];
    const outcome = isStopped ? 'stopped' : error ? 'failed' : 'ok';
    add('tool_call', { ...call, decision, ruleIds, outcome, error, durationMs: 40 });
    if (!rule) continue;

    const about = { tool: call.tool, summary: call.summary };
    const hit = { ruleId: rule.id, action: rule.action, message: rule.message ?? '', details: [] };
    if (decision === 'allow') add('guardrail_monitored', { ...about, ...hit });
    if (decision === 'nudge') add('guardrail_nudged', { ...about, ...hit, delivered: true });
    if (decision === 'ask') {
      add('approval_closed', {
        ...about,
        requestId: callId,
        ruleIds,
        outcome: random() < 0.9 ? 'approved' : 'rejected',
      });
    }
    if (isStopped) {
      add('guardrail_blocked', { ...about, ...hit });
      const isOpen = Date.now() - time < DAY_MS;
      insert('InboxItem', {
        ...{ id: randomUUID(), kind: 'block', rank: INBOX_RANKS.block, sessionId, personId, key: rule.id },
        ...{ data: JSON.stringify({ hit, call, callId }), createdAt: at, updatedAt: at },
        ...{ status: isOpen ? 'open' : 'acknowledged', closedAt: isOpen ? null : at },
      });
    }
    const entry = link(
      {
        ...{ at: new Date(time).toISOString(), action: 'call.judged', sessionId },
        ...{ actorKind: 'session', actorId: personId, actorName: name },
        summary: `${rule.action} (${rule.id}): ${call.summary}`,
        details: JSON.stringify({ decision, tool: call.tool, rules: [{ ruleId: rule.id, action: rule.action }] }),
      },
      story.auditHead,
    );
    insert('AuditEntry', { ...entry, at });
    story.auditHead = entry.hash;
  }
}
