import { once } from 'node:events';
import type { Server } from 'node:http';
import { Mutex } from 'async-mutex';
import type { PreviewPort } from '@/prisma/client/client';
import { Refusal } from '../../errors';
import type { Settings } from '../../settings';
import type { Db } from '../database/client';

const PORTS_PER_SESSION = 20;
/** Past this many, a session reuses its own: a test run listens on one port after another. */
const REUSE_AFTER = 4;

/**
 * Gives previews ports on the console's host name. A browser keeps a page's storage and open tabs by origin, so a
 * port passes to another session as late as possible, and the choice outlasts a restart.
 */
export class PortPool {
  readonly #listening = new Set<number>();
  readonly #assigning = new Mutex();

  constructor(
    private readonly settings: Settings,
    private readonly db: Db,
    private readonly createServer: () => Server,
  ) {}

  /** Opens the ports of running sessions again, so that their open tabs go on working. */
  async restore(): Promise<void> {
    const running = await this.db.previewPort.findMany({ where: { session: { endedAt: null } } });
    for (const { outerPort } of running) await this.#listen(outerPort);
  }

  /** The outer port for each of these ports of a session, up to its share. */
  assign(sessionId: string, listening: number[]): Promise<PreviewPort[]> {
    const ports = listening.slice(0, PORTS_PER_SESSION);
    return this.#assigning.runExclusive(async () => {
      const assigned: PreviewPort[] = [];
      for (const port of ports) {
        const known = await this.db.previewPort.findUnique({ where: { sessionId_port: { sessionId, port } } });
        const isUsable = known && (await this.#listen(known.outerPort));
        if (known && !isUsable) await this.db.previewPort.delete({ where: { outerPort: known.outerPort } });
        assigned.push(isUsable ? known : await this.#take(sessionId, port, ports));
      }
      return assigned;
    });
  }

  async #take(sessionId: string, port: number, listening: number[]): Promise<PreviewPort> {
    const [first, last] = this.settings.previewPorts;
    const taken = await this.db.previewPort.findMany({
      orderBy: { assignedAt: 'asc' },
      include: { session: { select: { endedAt: true } } },
    });
    const used = new Set(taken.map(({ outerPort }) => outerPort));
    const unused = Array.from({ length: last - first + 1 }, (_, at) => first + at).filter((each) => !used.has(each));
    const own = taken.filter((row) => row.sessionId === sessionId);
    const ownIdle = own.filter((row) => !listening.includes(row.port)).map(({ outerPort }) => outerPort);
    const ended = taken.filter(({ session }) => session.endedAt).map(({ outerPort }) => outerPort);

    for (const outerPort of own.length < REUSE_AFTER
      ? [...unused, ...ownIdle, ...ended]
      : [...ownIdle, ...unused, ...ended]) {
      if (!(await this.#listen(outerPort))) continue;
      const row = { outerPort, sessionId, port, assignedAt: new Date() };
      return this.db.previewPort.upsert({ where: { outerPort }, create: row, update: row });
    }
    throw new Refusal(
      'rate_limited',
      'Every port for previews is taken. Stop a session, or widen AGENT_GUARD_PREVIEW_PORTS.',
    );
  }

  /** False if the port cannot serve previews, as when another program has it. */
  async #listen(port: number): Promise<boolean> {
    const { url, host, previewPorts } = this.settings;
    if (port < previewPorts[0] || port > previewPorts[1] || port === Number(new URL(url).port)) return false;
    // The console speaks no TLS. There the proxy listens, and names the port in the Host header.
    if (url.startsWith('https:') || this.#listening.has(port)) return true;
    return once(this.createServer().listen(port, host), 'listening').then(
      () => Boolean(this.#listening.add(port)),
      () => false,
    );
  }
}
