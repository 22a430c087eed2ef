import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Mutex } from 'async-mutex';
import { WebSocketServer } from 'ws';
import { queryKeys } from '@/common/query-keys';
import { diskFull } from '../../errors';
import { KEEPER_HEADERS, MAX_MESSAGE_BYTES, PROTOCOL_VERSION } from '../../protocol/keeper';
import { sha256 } from '../../secrets';
import type { App } from '../app';
import { hasReserveToSpare, isDiskFull } from '../database/reserve';
import { resendDecisions } from '../inbox/deliver';
import { finishSession } from '../sessions/finish';
import { isSessionLocked } from '../sessions/lock';
import { sendBudgets } from '../usage/budget-state';
import { refreshSecrets } from '../workspace/session-secrets';
import { ingest } from './ingest';
import { KeeperLink } from './links';
import { MISSED_ROUNDS_ALLOWED } from './watchdog';

const RETRY_MS = 1000;
/** SQLite blocks the process, so batches take turns with everything else, one to each turn of the loop. */
const storing = new Mutex();
/** Node accepts one connection in each turn, so before a long batch comes a rest that leaves time for many turns. */
const LARGE_BATCH = 64 * 1024;
const REST_MS = 25;

/** However many sessions run, their routine reports take about forty transactions a second. Blocks never wait. */
const gatherMs = (sessions: number): number => Math.max(100, sessions * 25);

/** Any account can open this socket. Only a session's secret, which its keeper holds in memory, gets further. */
export async function serveKeepers(app: App): Promise<void> {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const server = createServer({ headersTimeout: 5000, connectionsCheckingInterval: 5000 }, (_request, response) =>
    response.writeHead(401, { connection: 'close' }).end(),
  );
  server.on('upgrade', async (request, connection, head) => {
    connection.on('error', () => connection.destroy());
    const sessionId = await provenSession(app, request);
    if (!sessionId) return void connection.end('HTTP/1.1 401 Unauthorized\r\n\r\n');
    const tunnel = request.headers[KEEPER_HEADERS.tunnel];
    sockets.handleUpgrade(request, connection, head, (socket) => {
      if (!tunnel) return follow(app, sessionId, new KeeperLink(socket));
      socket.on('error', () => socket.terminate());
      const keeper = app.keepers.get(sessionId);
      if (keeper) keeper.acceptTunnel(Number(tunnel), socket);
      else socket.terminate();
    });
  });
  rmSync(app.layout.keeperSocket, { force: true });
  await once(server.listen(app.layout.keeperSocket), 'listening');
  chmodSync(app.layout.keeperSocket, 0o666);
}

async function provenSession({ db }: App, { headers }: IncomingMessage): Promise<string | undefined> {
  if (!(Number(headers[KEEPER_HEADERS.version]) <= PROTOCOL_VERSION)) return undefined;
  const keeperSecretHash = sha256(headers.authorization?.replace('Bearer ', '') ?? '');
  const where = { id: String(headers[KEEPER_HEADERS.session]), keeperSecretHash, endedAt: null };
  return (await db.session.findUnique({ where, select: { id: true } }))?.id;
}

/** On a full disk, only a session that is being stopped or deleted may draw on the database's reserve. */
function hasRoomFor({ layout }: App, sessionId: string): boolean {
  return !isDiskFull(layout.database) || (isSessionLocked(sessionId) && hasReserveToSpare(layout.database));
}

function follow(app: App, sessionId: string, link: KeeperLink): void {
  const { roundsLeft } = app.keepers;
  const allow = (rounds: number): void => {
    if (roundsLeft.has(sessionId)) roundsLeft.set(sessionId, rounds);
  };
  let open = true;
  allow(MISSED_ROUNDS_ALLOWED.silent);
  // After an outage all keepers come back at once, and the last may be queued behind the backlogs of the first.
  if (!isSessionLocked(sessionId)) {
    for (const [id, rounds] of roundsLeft)
      if (!app.keepers.get(id)) roundsLeft.set(id, Math.max(rounds, MISSED_ROUNDS_ALLOWED.disconnected));
  }
  void refreshSecrets(app, { id: sessionId });
  link
    .on('heartbeat', () => allow(MISSED_ROUNDS_ALLOWED.silent))
    .on('closed', () => {
      open = false;
      if (!app.keepers.get(sessionId) || app.keepers.get(sessionId) === link) allow(MISSED_ROUNDS_ALLOWED.disconnected);
    })
    .on('holding', ({ requestIds }) => void resendDecisions(app, sessionId, requestIds))
    .on('reports', async ({ lines }) => {
      // The keeper keeps the batch until it is stored, so a full disk only delays it.
      for (let attempt = 0; open; attempt++) {
        try {
          const { ended } = await storing.runExclusive(async () => {
            await (lines.length > LARGE_BATCH ? setTimeout(REST_MS) : setImmediate());
            if (!hasRoomFor(app, sessionId)) throw diskFull();
            return ingest(app, sessionId, lines);
          });
          link.send({ type: 'stored', gatherMs: gatherMs(roundsLeft.size) });
          if (ended) void finishSession(app, sessionId);
          return;
        } catch (error) {
          if (attempt === 0) app.log.error({ err: error, sessionId }, 'could not store reports');
          app.live.publish([queryKeys.status]);
          await setTimeout(RETRY_MS);
        }
      }
    });
  app.keepers.add(sessionId, link);
  void sendBudgets(app, sessionId);
}
