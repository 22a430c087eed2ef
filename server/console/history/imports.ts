import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { historyFault } from '@/common/history-warnings';
import { queryKeys } from '@/common/query-keys';
import { counted } from '@/common/text';
import { Prisma } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { authorize, whileOwner } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Db } from '../database/client';
import { expireImports } from '../retention/retention';
import { secretsOf } from '../vault/secrets';
import type { ImportReport } from './schemas';
import { startJob } from './start-job';

/** About a hundred calls: few statements, and none that holds up other requests. */
const CHARACTERS_AT_ONCE = 32_000;

type Stored = Pick<ImportReport, 'added' | 'completed'>;

/** The file passes through to a child process, and only what that has redacted comes back to be stored. */
export async function importHistory(
  context: Context,
  file: AsyncIterable<Uint8Array>,
  name = 'a file',
): Promise<ImportReport> {
  const { app, actor } = context;
  authorize(actor, 'insights.change');
  const { child, result } = startJob('read', { secrets: await secretsOf(app, actor.id) });
  const storing = storeCalls(app.db, child.stdout as Readable).then(async (stored) => {
    const { added, completed } = stored;
    // Whatever was stored is audited, even of an upload that was cut short.
    const summary = `Imported ${counted(added, 'call')}${completed > 0 ? ` and ${counted(completed, 'result')}` : ''} from ${name}`;
    const details = { ...(await result.catch(() => ({}))), ...stored };
    if (added + completed > 0)
      await app.db.$transaction((tx) => audit(tx, { actor, action: 'history.imported', summary, details }));
    return stored;
  });
  try {
    const [counts, stored] = await Promise.all([
      result,
      storing,
      pipeline(whileOwner(context, file), child.stdin as Writable).catch((error: unknown) => {
        if (error instanceof Refusal) throw error;
        throw new Refusal('invalid', 'The upload was cut short. Import the file again to add the rest.');
      }),
    ]);
    const fault = historyFault(counts);
    if (fault) throw new Refusal('invalid', fault);
    return { ...counts, ...stored };
  } finally {
    child.kill();
    app.suggestions.outdate();
    app.live.publish([queryKeys.history]);
  }
}

async function storeCalls(db: Db, output: Readable): Promise<Stored> {
  const stored = { added: 0, completed: 0 };
  let text = '';
  for await (const chunk of output.setEncoding('utf8')) {
    text += chunk;
    if (text.length < CHARACTERS_AT_ONCE) continue;
    const end = text.lastIndexOf('\n') + 1;
    await insert(db, text.slice(0, end), stored);
    text = text.slice(end);
    await setImmediate();
  }
  await insert(db, text, stored);
  return stored;
}

/** What follows the last line break was cut short. */
async function insert(db: Db, text: string, stored: Stored): Promise<void> {
  const now = new Date();
  const rows = text
    .split('\n')
    .slice(0, -1)
    .map((line) => {
      const gap = line.indexOf(' ');
      return Prisma.sql`(${line.slice(0, gap)}, ${now}, ${line.slice(gap + 1)})`;
    });
  if (rows.length === 0) return;
  const insertion = Prisma.sql`INSERT INTO "ImportedCall" ("key", "importedAt", "call") VALUES ${Prisma.join(rows)}`;
  const added = await db.$executeRaw`${insertion} ON CONFLICT DO NOTHING`;
  stored.added += added;
  if (added === rows.length) return;
  // An earlier copy of the file may have ended between a call and its result.
  stored.completed += await db.$executeRaw`
    ${insertion} ON CONFLICT ("key") DO UPDATE SET "call" = excluded."call"
    WHERE "ImportedCall"."call" ->> 'outcome' = 'unknown' AND excluded."call" ->> 'outcome' <> 'unknown'`;
}

export async function countImported({ app, actor }: Context): Promise<{ calls: number; retentionDays: number }> {
  authorize(actor, 'insights.read');
  // Prisma counts through a subquery, which visits every row.
  const [row] = await app.db.$queryRaw<{ calls: bigint }[]>`SELECT COUNT(*) AS "calls" FROM "ImportedCall"`;
  return { calls: Number(row?.calls), retentionDays: app.settings.retentionDays };
}

export async function deleteImported({ app, actor }: Context): Promise<void> {
  authorize(actor, 'insights.change');
  await app.db.$transaction((tx) =>
    audit(tx, { actor, action: 'history.deleted', summary: 'Deleted imported history' }),
  );
  await expireImports(app.db, new Date());
  app.suggestions.outdate();
  app.live.publish([queryKeys.history]);
}
