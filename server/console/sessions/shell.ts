import { messageOf } from '@/guard/errors';
import type { Session } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import { readMessage, terminalInputSchema } from '../../protocol/keeper';
import type { Context, SocketRoute } from '../app';
import { audit } from '../audit/write';
import { KeeperLink } from '../keepers/links';
import { remember } from '../remember';
import { findSession } from './find';
import { relayOutput, send, whenKeeperConnects } from './terminal';

/** For each keeper, the line to each person's shell. Their tabs share it. */
const shells = new WeakMap<KeeperLink, Map<string, Promise<KeeperLink>>>();

export const shellSocket: SocketRoute = {
  path: '/api/sessions/:id/shell',
  async accept(context, id) {
    const session = await findSession(context, id, 'session.type');
    if (session.endedAt) throw new Refusal('conflict', 'This session has ended.');
    return (socket) =>
      whenKeeperConnects(context.app, id, socket, async (keeper) => {
        try {
          const shell = await shellOf(context, session, keeper);
          if (socket.readyState !== socket.OPEN || !shell.isOpen) return socket.terminate();
          const tellExit = (): void => send(socket, { type: 'exited' });
          shell.on('exited', tellExit);
          socket.on('close', () => shell.off('exited', tellExit));
          socket.on('message', (data) => {
            const message = readMessage(terminalInputSchema, data.toString());
            if (message) shell.send(message);
          });
          relayOutput(shell, socket);
        } catch (error) {
          // Where the keeper's line has dropped, the page tries again.
          if (keeper.isOpen)
            send(socket, { type: 'screen', content: messageOf(error), cols: 80, rows: 24, ended: true });
          socket.close();
        }
      });
  },
};

function shellOf(context: Context, session: Session, keeper: KeeperLink): Promise<KeeperLink> {
  const byPerson = shells.get(keeper) ?? new Map<string, Promise<KeeperLink>>();
  shells.set(keeper, byPerson);
  const forget = (): void => void byPerson.delete(context.actor.id);
  return remember(byPerson, context.actor.id, () => {
    const opening = openShell(context, session, keeper);
    opening.then((shell) => (shell.isOpen ? shell.once('closed', forget) : forget()), forget);
    return opening;
  });
}

/** The shell starts only once its audit entry is stored. */
async function openShell({ app, actor }: Context, { id, name }: Session, keeper: KeeperLink): Promise<KeeperLink> {
  await app.db.$transaction((tx) =>
    audit(tx, { actor, action: 'session.shell_opened', sessionId: id, summary: `Opened a shell in ${name}` }),
  );
  return new KeeperLink(await keeper.openTunnel({ type: 'open_shell', personId: actor.id }));
}
