import type { ChildProcess } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { connect, isIP, type Server, type Socket } from 'node:net';
import path from 'node:path';
import { getSystemErrorName } from 'node:util';
import { attempt } from '@/guard/errors';
import type { NetworkDescription } from './description';

/** Where the gateway's sockets are in every sandbox. resolv.conf names it too. */
export const GATEWAY = { address: '198.18.0.1', port: 1 };
const DNS_PORT = 53;
/** The numbers of unshare and sendmsg. */
const SYSTEM_CALLS = process.arch === 'x64' ? ['272', '46'] : ['97', '211'];

const besideThis = (file: string): string => path.join(import.meta.dirname, file);

/** How a sandbox's owner, which is outside its network, serves and reaches ports in it. */
export interface SandboxNetwork {
  /** Has the server listen on the sandbox's loopback. Port 0 is any free one. */
  listen(server: Server, port: number, address?: string): Promise<void>;
  /** Connects to a server on the sandbox's loopback. The socket stays writable after that has ended. */
  connect(port: number, address?: string): Promise<Socket>;
}

/** Without namespaces, a sandbox's network is the machine's. */
export const machineNetwork: SandboxNetwork = {
  async listen(server, port, address = '127.0.0.1') {
    await once(server.listen(port, address), 'listening');
  },
  async connect(port, address = '127.0.0.1') {
    const socket = connect({ port, host: address, allowHalfOpen: true });
    await once(socket, 'connect');
    return socket;
  },
};

/** The start of a command that runs the rest in a new network. Spawn it as root, with an IPC channel for `OwnNetwork`. */
export function inOwnNetwork(uid: number): string[] {
  return ['perl', besideThis('network.pl'), ...SYSTEM_CALLS, String(uid), GATEWAY.address, String(GATEWAY.port)];
}

/** Options for bubblewrap that close the ways out which are files. Sockets below `own` stay within reach. */
export function networkMounts(own: string[]): string[] {
  const replace = (file: string, by: string): string[] =>
    existsSync(file) ? ['--ro-bind', by, realpathSync(file)] : [];
  const sockets = machineSockets().filter((socket) => !own.some((folder) => socket.startsWith(`${folder}/`)));
  return [
    ...replace('/etc/hosts', besideThis('hosts.conf')),
    ...replace('/etc/resolv.conf', besideThis('resolv.conf')),
    // A read-only mount does not keep anyone from connecting.
    ...sockets.flatMap((socket) => replace(socket, '/dev/null')),
  ];
}

/** Those that this process can see. */
function machineSockets(): string[] {
  const rows = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  return [...new Set(Array.from(rows, ([, file = '']) => file))].filter((file) =>
    attempt(() => statSync(file).isSocket()),
  );
}

/** A socket stays in the network in which it was made. So the helper of network.pl makes them, and hands them over. */
export class OwnNetwork implements SandboxNetwork {
  readonly #waiting = new Map<number, (failure?: Error, socket?: unknown) => void>();
  #requests = 0;

  constructor(
    readonly description: NetworkDescription,
    private readonly helper: ChildProcess,
  ) {
    helper.on('message', ({ id, errno }: { id: number; errno?: number }, socket) => {
      const code = errno ? getSystemErrorName(-errno) : undefined;
      this.#waiting.get(id)?.(code ? Object.assign(new Error(code), { code }) : undefined, socket);
    });
    helper.on('disconnect', () => {
      for (const settle of this.#waiting.values()) settle(new Error("The sandbox's network has ended."));
    });
  }

  /** Gives the server every TCP connection to the outside. Its local address and port are where it was going. */
  async capture(server: Server): Promise<void> {
    await once(server.listen(await this.#ask('capture', GATEWAY.address, GATEWAY.port)), 'listening');
  }

  /** Gets every DNS query, whichever server it was meant for. */
  nameServer(): Promise<UdpSocket> {
    return this.#ask('udp', GATEWAY.address, DNS_PORT);
  }

  async listen(server: Server, port: number, address = '127.0.0.1'): Promise<void> {
    await once(server.listen(await this.#ask('listen', address, port)), 'listening');
  }

  async connect(port: number, address = '127.0.0.1'): Promise<Socket> {
    return Object.assign(await this.#ask<Socket>('connect', address, port), { allowHalfOpen: true });
  }

  #ask<Handle>(kind: 'capture' | 'udp' | 'listen' | 'connect', address: string, port: number): Promise<Handle> {
    return new Promise((resolve, reject) => {
      if (!isIP(address) || address.includes('%') || !Number.isInteger(port) || port < 0 || port > 65_535)
        throw new RangeError(`${address}:${port} is no address and port.`);
      const id = ++this.#requests;
      const settle = (failure?: Error, socket?: unknown): void => {
        this.#waiting.delete(id);
        if (failure) reject(failure);
        else resolve(socket as Handle);
      };
      this.#waiting.set(id, settle);
      this.helper.send(`${id} ${kind} ${address} ${port}`, (error) => error && settle(error));
    });
  }
}
