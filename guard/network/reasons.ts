import { type AddressClass, classOf, isAddress, isLoopback, normalizeHost } from './address';
import type { Connection } from './connection';
import { isDefaultHost, isTelemetryHost } from './defaults';
import { entryFor, type HostEntry } from './list';

/** Why a connection is not simply allowed. Each has a rule, which chooses the action. */
export const REASONS = [
  'forbidden',
  'denied',
  'private',
  'listed',
  'git-ssh',
  'telemetry',
  'unlisted',
  'fetch',
  'set-up',
] as const;
export type Reason = (typeof REASONS)[number];

const UNLISTED: Record<Connection['kind'], Reason> = { process: 'unlisted', fetch: 'fetch', set_up: 'set-up' };
const METADATA_NAMES = ['metadata.google.internal', 'metadata.goog'];

/** None for a connection that is allowed. */
export function reasonsAgainst(connection: Connection, entries: readonly HostEntry[]): Reason[] {
  const { port, kind, own, gitSsh, leadsTo } = connection;
  const host = normalizeHost(connection.host);
  if (!host || leadsTo === 'console' || METADATA_NAMES.includes(host)) return ['forbidden'];
  const dialled = isAddress(host) ? host : connection.address;
  const address = dialled && normalizeHost(dialled);
  if (dialled !== undefined && !(address && isAddress(address))) return ['forbidden'];
  const addressClass: AddressClass = address ? classOf(address) : isLoopback(host) ? 'loopback' : 'public';
  if (addressClass === 'link_local') return ['forbidden'];

  const byName = entryFor(entries, host, port)?.action;
  const byAddress = address ? entryFor(entries, address, port)?.action : undefined;
  if (byName === 'deny' || byAddress === 'deny') return ['denied'];

  const reasons: Reason[] = [];
  // Whoever owns a name chooses where it leads, so only an entry for the address opens a private one.
  if ((addressClass !== 'public' || leadsTo === 'machine') && byAddress !== 'allow' && !own) reasons.push('private');
  if (byName === 'ask' || byAddress === 'ask') reasons.push('listed');
  else if (!byName && !byAddress && gitSsh && kind !== 'set_up') reasons.push('git-ssh');
  else if (!byName && !own && !isDefaultHost({ host, port }))
    reasons.push(isTelemetryHost(host) ? 'telemetry' : UNLISTED[kind]);
  return reasons;
}
