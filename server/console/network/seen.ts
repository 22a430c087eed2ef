import { hostAndPort } from '@/common/policy/hosts';
import { REASONS, type Reason, reasonsAgainst } from '@/guard/network/reasons';
import { inOrderOfPrecedence } from '@/guard/network/rules';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { withDraft } from '../policy/drafts';
import { isInScope } from '../policy/effective';
import { currentPolicy } from '../policy/revisions';
import { remember } from '../remember';
import type { SeenHost } from './schemas';
import { storedConnection } from './stored-connection';

/** Each session has a row for each of its hosts. */
const LATEST_ROWS = 5000;

/** The hosts that the latest sessions reached or were refused, the latest first, and how a draft would take each. */
export async function listSeenHosts({ app, actor }: Context, draft: { network?: unknown }): Promise<SeenHost[]> {
  authorize(actor, 'insights.read');
  const entries = inOrderOfPrecedence(withDraft(await currentPolicy(app.db), draft).network.hosts);
  const rows = await app.db.sessionHost.findMany({
    orderBy: { lastAt: 'desc' },
    take: LATEST_ROWS,
    include: { session: { select: { personId: true, projectId: true } } },
  });
  const judged = new Map<string, Reason[]>();
  const seen = new Map<string, SeenHost>();
  for (const { session, lastAt, ...row } of rows) {
    const { host, port, address } = row;
    const connection = storedConnection(row);
    const reasons = remember(judged, JSON.stringify([connection, session]), () =>
      reasonsAgainst(
        connection,
        entries.filter(({ scope = {} }) => isInScope(scope, session)),
      ),
    );
    const nothing = { sessions: 0, connections: 0, refused: 0, bytesSent: 0, bytesReceived: 0 };
    const total = remember(
      seen,
      hostAndPort(row),
      (): SeenHost => ({ host, port, lastAt: lastAt.toISOString(), ...nothing }),
    );
    total.sessions += 1;
    for (const count of ['connections', 'refused', 'bytesSent', 'bytesReceived'] as const) total[count] += row[count];
    total.reason = REASONS.find((reason) => reason === total.reason || reasons.includes(reason));
    if (reasons.includes('private')) total.privateAddress ??= address ?? host;
  }
  return [...seen.values()];
}
