import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3';
import type { SqlDriverAdapter } from '@prisma/driver-adapter-utils';
import { Mutex } from 'async-mutex';
import { type Prisma, PrismaClient } from '@/prisma/client/client';

export type Db = PrismaClient;
/** Inside a transaction use only this: the outer client would wait for the transaction to end. */
export type Tx = Prisma.TransactionClient;

/**
 * The stock adapter has one connection and lets plain queries run inside whichever transaction is open,
 * so an acknowledged write vanishes if that transaction rolls back. Here they wait their turn.
 */
class SerialSqlite extends PrismaBetterSqlite3 {
  override async connect(): Promise<SqlDriverAdapter> {
    const adapter = await super.connect();
    const turn = new Mutex();
    const query = adapter.queryRaw.bind(adapter);
    const execute = adapter.executeRaw.bind(adapter);
    const begin = adapter.startTransaction.bind(adapter);
    adapter.queryRaw = (sql) => turn.runExclusive(() => query(sql));
    adapter.executeRaw = (sql) => turn.runExclusive(() => execute(sql));
    adapter.startTransaction = async (level) => {
      const release = await turn.acquire();
      const tx = await begin(level).catch((error: unknown) => {
        release();
        throw error;
      });
      const commit = tx.commit.bind(tx);
      const rollback = tx.rollback.bind(tx);
      tx.commit = () => commit().finally(release);
      tx.rollback = () => rollback().finally(release);
      return tx;
    };
    return adapter;
  }
}

export async function openDatabase(file: string): Promise<Db> {
  const db = new PrismaClient({
    adapter: new SerialSqlite({ url: `file:${file}` }),
    transactionOptions: { maxWait: 30_000, timeout: 30_000 },
  });
  await db.$connect();
  return db;
}
