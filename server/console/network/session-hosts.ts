import type { HostCounts } from '../../protocol/network';
import type { Context } from '../app';
import { toPage } from '../database/pages';
import { later, replace, sum, upsert } from '../database/upsert';
import type { Page } from '../http/schemas';
import type { Batch } from '../keepers/batch';
import { findSession } from '../sessions/find';
import type { HostView } from './schemas';

const MERGES = {
  address: (stored: string, fresh: string) => `COALESCE(${fresh}, ${stored})`,
  kind: (stored: string, fresh: string) => `CASE WHEN ${stored} = 'process' THEN ${stored} ELSE ${fresh} END`,
  own: replace,
  connections: sum,
  refused: sum,
  bytesSent: sum,
  bytesReceived: sum,
  lastAt: later,
};

/** One row for each host and port, however many connections there are. */
export function storeHostCounts({ tx, session }: Batch, at: Date, hosts: HostCounts[]): Promise<void> {
  const rows = hosts.map(({ host, port, address = null, kind = 'process', own = false, ...traffic }) => {
    const { connections, refused, bytesSent, bytesReceived } = traffic;
    return [session.id, host, port, address, kind, own, connections, refused, bytesSent, bytesReceived, at];
  });
  return upsert(tx, 'SessionHost', ['sessionId', 'host', 'port'], MERGES, rows);
}

export async function listSessionHosts(
  context: Context,
  sessionId: string,
  { cursor, limit }: { cursor?: number; limit: number },
): Promise<Page<HostView>> {
  await findSession(context, sessionId);
  const rows = await context.app.db.sessionHost.findMany({
    where: { sessionId, id: { lt: cursor } },
    orderBy: { id: 'desc' },
    take: limit + 1,
    omit: { sessionId: true, kind: true, own: true },
  });
  return toPage(
    rows,
    limit,
    ({ id, lastAt, ...host }) => ({ ...host, lastAt: lastAt.toISOString() }),
    ({ id }) => id,
  );
}
