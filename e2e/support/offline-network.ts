import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import type { Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import path from 'node:path';

/** Runs inside, and hands out sockets of that network. It also notes every name that is looked up there. */
const HOLDER = `
const net = require('node:net');
process.on('disconnect', () => process.exit()).on('message', ({ id, listen, connect, udp }) => {
  const fail = (error) => process.send({ id, error: error.message });
  if (udp) {
    const socket = require('node:dgram').createSocket('udp4');
    socket.bind(udp, () => process.send({ id }, socket, () => socket.close()));
  } else if (connect) {
    const socket = net.connect(connect, () => process.send({ id }, socket)).on('error', fail).pause();
  } else if (listen.path) {
    net.createServer((socket) => process.send({ id }, socket)).listen(listen, () => process.send({ id }));
  } else {
    const server = net.createServer().on('error', fail);
    server.listen(listen, () => process.send({ id }, server._handle, () => server.close()));
  }
});
const dns = require('node:dgram').createSocket('udp4').on('message', (query, { port, address }) => {
  process.send({ query: query.toString('latin1', 13).split('\\0')[0].replace(/[\\0-,]/g, '.') });
  query.writeUInt16BE(0x8183, 2);
  dns.send(query, port, address);
});
dns.bind(53, '127.0.0.1', () => process.send({ id: 0 }));
`;

/**
 * A network with no route out, which plays the machine and the internet. The test stays outside, and puts its own
 * servers at any address in it. 203.0.113.0/24 counts as public, and 10.0.0.0/8 as private.
 */
export class OfflineNetwork {
  /** The names that were asked of its name server, which knows none. */
  readonly lookups: string[] = [];
  readonly #folder = mkdtempSync('/var/tmp/agent-guard-network-');
  readonly #waiting = new Map<number, (error?: string, handle?: unknown) => void>();
  readonly #servers: Server[] = [];
  readonly #holder: ChildProcess;

  private constructor() {
    writeFileSync(path.join(this.#folder, 'hosts'), '127.0.0.1 localhost\n::1 localhost\n');
    writeFileSync(path.join(this.#folder, 'resolv.conf'), 'nameserver 127.0.0.1\n');
    const script =
      'ip link set lo up; for file in hosts resolv.conf; do mount --bind $0/$file /etc/$file; done; exec "$@"';
    const command = ['--net', '--mount', 'sh', '-ec', script, this.#folder, process.execPath, '-e', HOLDER];
    this.#holder = spawn('unshare', command, { stdio: ['ignore', 'inherit', 'inherit', 'ipc'] });
    this.#holder.on('message', ({ id, error, query }: { id: number; error?: string; query?: string }, handle) => {
      if (query === undefined) this.#waiting.get(id)?.(error, handle);
      else this.lookups.push(query);
    });
  }

  static async start(): Promise<OfflineNetwork> {
    const network = new OfflineNetwork();
    await once(network.#holder, 'message');
    return network;
  }

  /** The start of a command that runs the rest inside. */
  get enter(): string[] {
    return ['nsenter', `--target=${this.#holder.pid}`, '--net', '--mount', '--wd=/', '--'];
  }

  name(name: string, address: string): void {
    appendFileSync(path.join(this.#folder, 'hosts'), `${address} ${name}\n`);
  }

  /** Has the server listen inside, under these names. Returns its port. */
  async listen(server: Server, address: string, port = 0, names: string[] = []): Promise<number> {
    // As a route, the address is not one of the machine's own.
    const [program = '', ...args] = [...this.enter, 'ip', 'route', 'replace', 'local', address, 'dev', 'lo'];
    if (!/^(127\.|::1$)/.test(address)) execFileSync(program, args);
    if (address.includes(':'))
      execFileSync(program, [...this.enter.slice(1), 'sysctl', '-q', 'net.ipv6.ip_nonlocal_bind=1']);
    for (const name of names) this.name(name, address);
    this.#servers.push(server.listen(await this.#ask({ listen: { host: address, port } })));
    await once(server, 'listening');
    return (server.address() as AddressInfo).port;
  }

  /** The same for a Unix socket, which is an abstract one if it begins with NUL. */
  async listenAt(server: Server, socket: string): Promise<void> {
    const listening = this.#ask({ listen: { path: socket } });
    const id = this.#waiting.size;
    await listening;
    this.#waiting.set(id, (_, client) => server.emit('connection', client));
  }

  async countDatagrams(address: string, port: number): Promise<() => number> {
    let count = 0;
    (await this.#ask<UdpSocket>({ udp: { address, port } })).on('message', () => count++).unref();
    return () => count;
  }

  /** Lets the test reach a port of the loopback inside, such as the console's, at the same port of its own. */
  async expose(port: number): Promise<void> {
    const server = bridge(() => this.#ask({ connect: { host: '127.0.0.1', port } }));
    this.#servers.push(server.listen(port, '127.0.0.1'));
    await once(server, 'listening');
  }

  /** Puts a server of the test's loopback, such as the mock model, at an address inside. */
  async borrow(ownPort: number, address = '127.0.0.1', port = ownPort, names: string[] = []): Promise<void> {
    const server = bridge(async () => connect(ownPort, '127.0.0.1'));
    await this.listen(server, address, port, names);
  }

  close(): void {
    for (const server of this.#servers) server.close();
    this.#holder.disconnect();
    rmSync(this.#folder, { recursive: true });
  }

  #ask<Handle>(request: object): Promise<Handle> {
    const id = this.#waiting.size + 1;
    this.#holder.send({ id, ...request });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (error, handle) => (error ? reject(new Error(error)) : resolve(handle as Handle)));
    });
  }
}

function bridge(open: () => Promise<Socket>): Server {
  return createServer({ noDelay: true }, async (client) => {
    client.on('error', () => {});
    const server = await open().catch(() => undefined);
    if (!server) return client.destroy();
    client.on('close', () => server.destroy()).pipe(server.setNoDelay().on('error', () => client.destroy()));
    server.pipe(client);
  });
}
