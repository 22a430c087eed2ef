import type { Socket } from 'node:net';
import { createWebSocketStream } from 'ws';
import { messageOf } from '@/guard/errors';
import type { KeeperStart } from '../protocol/launch';
import type { Sandbox } from '../sandbox/sandbox';
import { findProcesses, markedAs } from '../supervisor/processes';
import type { Link } from './link';
import { Ports } from './ports';

const MAX_CONNECTIONS = 512;

/** Tells the console which ports listen in the session, and carries its connections to them. */
export function servePreviews({ launch }: KeeperStart, sandbox: Sandbox, link: Link): void {
  const inSession = markedAs(launch.sessionId);
  // The keeper's own listeners are the gateway's.
  const ports = new Ports(sandbox.pid, () => findProcesses((pid) => pid !== process.pid && inSession(pid)));
  let connections = 0;

  async function connect(port: number): Promise<Socket> {
    if (connections > MAX_CONNECTIONS) throw new Error('The session has too many previews open.');
    const address = await ports.addressOf(port);
    const socket = address && (await sandbox.network.connect(port, address).catch(() => undefined));
    if (!socket) throw new Error(`Nothing answers on port ${port} in this session.`);
    return socket;
  }

  link.on('list_ports', async ({ askId }) => link.send({ type: 'ports', askId, ports: await ports.list() }));
  link.on('open_port', async ({ askId, port }) => {
    connections++;
    try {
      const socket = await connect(port);
      const tunnel = link.openTunnel(askId).on('close', () => {
        connections--;
        socket.destroy();
      });
      const stream = createWebSocketStream(tunnel).on('error', () => tunnel.terminate());
      socket.setNoDelay().on('error', () => tunnel.terminate());
      socket.pipe(stream).pipe(socket);
    } catch (error) {
      connections--;
      link.send({ type: 'refused', askId, reason: messageOf(error) });
    }
  });
}
