import type { WebSocket } from 'ws';
import type { Session } from '@/prisma/client/client';
import { readMessage, terminalInputSchema } from '../../protocol/keeper';
import type { App, Context, SocketRoute } from '../app';
import { audit } from '../audit/write';
import type { KeeperLink } from '../keepers/links';
import { findSession } from './find';
import type { TerminalMessage } from './schemas';

/** A viewer this far behind skips ahead to a fresh screen, so that the agent never waits for one. */
const MAX_BACKLOG_BYTES = 1024 * 1024;
/** An owner who keeps typing into someone else's session is audited again after this long. */
const AUDIT_AGAIN_MS = 5 * 60 * 1000;
/** A viewer whose session has no keeper by then reconnects, and so learns if it has ended. */
const KEEPER_WAIT_MS = 5000;

export const terminalSocket: SocketRoute = {
  path: '/api/sessions/:id/terminal',
  async accept(context, id) {
    const { db } = context.app;
    // Not for tokens: unlike the `screen` route, the live terminal is not redacted.
    const session = await findSession(context, id, 'session.type');
    const last = session.endedAt && (await db.lastScreen.findUnique({ where: { sessionId: id } }));
    return (socket) => {
      if (session.endedAt) {
        send(socket, {
          type: 'screen',
          content: last?.ansi ?? '',
          cols: last?.cols ?? 80,
          rows: last?.rows ?? 24,
          ended: true,
        });
        return socket.close();
      }
      whenKeeperConnects(context.app, id, socket, (keeper) => {
        relayOutput(keeper, socket);
        relayInput(context, session, keeper, socket);
      });
    };
  },
};

/** What is typed until `attach` has finished waits in the socket. */
export function whenKeeperConnects(
  { keepers }: App,
  id: string,
  socket: WebSocket,
  attach: (keeper: KeeperLink) => void | Promise<void>,
): void {
  socket.pause();
  const giveUp = setTimeout(() => socket.terminate(), KEEPER_WAIT_MS);
  const onKeeper = async (keeper: KeeperLink): Promise<void> => {
    clearTimeout(giveUp);
    await attach(keeper);
    socket.resume();
  };
  const keeper = keepers.get(id);
  if (keeper) return void onKeeper(keeper);
  keepers.once(id, onKeeper);
  socket.once('close', () => keepers.off(id, onKeeper));
}

export function relayOutput(keeper: KeeperLink, socket: WebSocket): void {
  let inStep = false;
  const catchUp = (): void =>
    keeper.show('ansi', ({ content, cols, rows }) => {
      send(socket, { type: 'screen', content, cols, rows, ended: false });
      inStep = true;
    });
  const forward = (message: TerminalMessage): void => {
    if (!inStep) return;
    inStep = socket.bufferedAmount < MAX_BACKLOG_BYTES;
    send(socket, message, inStep ? undefined : catchUp);
  };
  const close = (): void => socket.close();
  const unwatch = keeper.watch();
  keeper.on('output', forward).on('resized', forward).on('closed', close);
  socket.once('close', () => {
    keeper.off('output', forward).off('resized', forward).off('closed', close);
    unwatch();
  });
  catchUp();
}

function relayInput({ app, actor }: Context, session: Session, keeper: KeeperLink, socket: WebSocket): void {
  let auditedAt = Number.NEGATIVE_INFINITY;
  let audited = Promise.resolve();
  keeper.send({ type: 'person_returned' });
  socket.on('message', (data) => {
    const message = readMessage(terminalInputSchema, data.toString());
    if (!message) return;
    if (message.type === 'input' && actor.id !== session.personId && Date.now() - auditedAt > AUDIT_AGAIN_MS) {
      auditedAt = Date.now();
      const summary = `Typed into ${session.name}`;
      audited = app.db.$transaction((tx) =>
        audit(tx, { actor, action: 'session.typed', sessionId: session.id, summary }),
      );
    }
    // No key gets through before its audit entry is stored.
    audited.then(
      () => keeper.send(message),
      () => socket.terminate(),
    );
  });
}

export function send(socket: WebSocket, message: TerminalMessage, onSent?: () => void): void {
  socket.send(JSON.stringify(message), onSent && ((error) => error || onSent()));
}
