import { readdir, readFile, readlink } from 'node:fs/promises';
import ipaddr from 'ipaddr.js';
import { MAX_PORTS } from '../protocol/keeper';

/** How long a list serves new connections. A page may load hundreds of files at once. */
const FRESH_MS = 1000;
/** Finding a socket's process is the costly part. It is done again in case the socket was changing hands. */
const OWNERS_FRESH_MS = 30_000;
/** A row of /proc/net/tcp in the state LISTEN: its address, port and inode. */
const LISTENING = /^ *\d+: (\w+):(\w+) \S+ 0A(?: +\S+){5} +(\d+)/gm;
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

interface Listener {
  /** At which it can be reached. */
  address: string;
  port: number;
  inode: string;
}

function parseListeners(table: string): Listener[] {
  return Array.from(table.matchAll(LISTENING), ([, hex = '', port = '', inode = '']) => {
    const bound = ipaddr.fromByteArray([...Buffer.from(hex, 'hex').swap32()]);
    const address = ipaddr.process(bound.toString()).toString();
    return { address: LOOPBACK_FOR[address] ?? address, port: Number.parseInt(port, 16), inode };
  });
}

/** The servers that a session's own processes run. It looks only when asked, so an unwatched session costs nothing. */
export class Ports {
  #latest?: { at: number; listeners: Promise<Listener[]> };
  #owners = { at: 0, isOurs: new Map<string, boolean>() };

  constructor(
    /** Any process in the session's network. */
    private readonly pid: number,
    private readonly findProcesses: () => number[],
  ) {}

  /** Lowest first. */
  async list(): Promise<number[]> {
    const ports = new Set((await this.#look()).map(({ port }) => port));
    return [...ports].sort((a, b) => a - b).slice(0, MAX_PORTS);
  }

  /** Undefined unless the session itself listens there: the port may be the gateway's, or the machine's. */
  async addressOf(port: number): Promise<string | undefined> {
    const find = (listeners: Listener[]): string | undefined => listeners.find((each) => each.port === port)?.address;
    const recent = this.#latest && performance.now() - this.#latest.at < FRESH_MS ? await this.#latest.listeners : [];
    return find(recent) ?? find(await this.#look());
  }

  #look(): Promise<Listener[]> {
    this.#latest = { at: performance.now(), listeners: this.#read() };
    return this.#latest.listeners;
  }

  async #read(): Promise<Listener[]> {
    // A kernel without IPv6 has no second table.
    const tables = ['tcp', 'tcp6'].map((name) => readFile(`/proc/${this.pid}/net/${name}`, 'utf8').catch(() => ''));
    const listeners = (await Promise.all(tables)).flatMap(parseListeners);
    let owners = this.#owners;
    if (performance.now() - owners.at > OWNERS_FRESH_MS || listeners.some(({ inode }) => !owners.isOurs.has(inode))) {
      const held = new Set((await Promise.all(this.findProcesses().map(openFilesOf))).flat());
      const isOurs = new Map(listeners.map(({ inode }) => [inode, held.has(`socket:[${inode}]`)]));
      owners = this.#owners = { at: performance.now(), isOurs };
    }
    return listeners.filter(({ inode }) => owners.isOurs.get(inode));
  }
}

/** A process may end, or close a file, at any moment. */
async function openFilesOf(pid: number): Promise<string[]> {
  const descriptors = await readdir(`/proc/${pid}/fd`).catch(() => []);
  return Promise.all(descriptors.map((descriptor) => readlink(`/proc/${pid}/fd/${descriptor}`).catch(() => '')));
}
