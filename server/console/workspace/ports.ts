import { randomInt } from 'node:crypto';
import { Refusal } from '../../errors';
import type { App } from '../app';
import type { Tx } from '../database/client';

export const PORTS_PER_SESSION = 10;
/** Clear of the usual servers, and below the ports that Linux hands to outgoing connections. */
const FIRST_PORT = 20_000;
const RANGES = 1200;

/** A range that no running session has. A resumed session keeps its own if it can, since its files may name it. */
export async function allotPorts({ settings }: App, tx: Tx, previous: number | null = null): Promise<number> {
  const takenBy = async (where: { endedAt?: null }): Promise<Set<number | null>> => {
    const latest = { where, orderBy: { createdAt: 'desc' }, take: RANGES, select: { firstPort: true } } as const;
    return new Set((await tx.session.findMany(latest)).map(({ firstPort }) => firstPort));
  };
  const running = await takenBy({ endedAt: null });
  const free = Array.from({ length: RANGES }, (_, range) => FIRST_PORT + range * PORTS_PER_SESSION).filter(
    (first) => !running.has(first) && !(settings.port >= first && settings.port < first + PORTS_PER_SESSION),
  );
  if (previous && free.includes(previous)) return previous;

  // The latest sessions are the likeliest to be resumed.
  const used = await takenBy({});
  const fresh = free.filter((first) => !used.has(first));
  const choices = fresh.length > 0 ? fresh : free;
  // At random, so that two installs on one machine seldom meet.
  const first = choices[randomInt(choices.length || 1)];
  if (!first) throw new Refusal('rate_limited', 'Every range of ports is taken. Stop a session first.');
  return first;
}
