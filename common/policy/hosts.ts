import type { Connection, Endpoint } from '@/guard/network/connection';
import type { HostEntry, Network } from '@/guard/network/list';
import type { Traffic } from '@/server/console/network/schemas';
import { counted, formatBytes } from '../text';
import { idsOf } from './labels';
import { CONNECT_TOOL } from './names';

const WEB_PORTS = [80, 443];

/** Such as `example.com:443` or `[2001:db8::1]:22`. */
export function hostAndPort({ host, port }: Endpoint): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** The input of a recorded `Connect` call, for pages, which load no schemas. */
export function recordedConnection(call: { tool: string; input: Record<string, unknown> }): Connection | undefined {
  return call.tool === CONNECT_TOOL && typeof call.input.host === 'string' ? (call.input as Connection) : undefined;
}

export function entryName({ host, ports }: HostEntry): string {
  return ports ? `${host} (${ports.toSorted((a, b) => a - b).join(', ')})` : host;
}

/** A host and its ports can have one entry for everyone, and one of each action for some projects or people. */
export function entryKey(entry: HostEntry): string {
  return `host:${entryName(entry)}${entry.scope?.only ? ` ${entry.action}` : ''}`;
}

export function entriesByKey({ hosts }: Network): Map<string, HostEntry> {
  return new Map(hosts.map((entry) => [entryKey(entry), entry]));
}

export interface HostToAllow extends Endpoint {
  /** The private address that it leads to, which needs an entry of its own. */
  privateAddress?: string;
}

/** Allows a host for everyone, or for one project more. */
export function withAllowed(
  network: Network,
  { host, port, privateAddress }: HostToAllow,
  projectId?: string,
): Network {
  const entries = entriesByKey(network);
  // On a private address, the other web port is often another service.
  const ports = WEB_PORTS.includes(port) && !privateAddress ? WEB_PORTS : [port];
  for (const each of new Set([host, privateAddress ?? host])) {
    const entry: HostEntry = { host: each, ports, action: 'allow', ...(projectId && { scope: { only: {} } }) };
    const key = entryKey(entry);
    entries.set(key, projectId ? withProject(entries.get(key) ?? entry, projectId) : entry);
  }
  return { ...network, hosts: [...entries.values()] };
}

function withProject(entry: HostEntry, projectId: string): HostEntry {
  const { only, except } = entry.scope ?? {};
  const others = (ids: string[] = []): string[] => ids.filter((id) => id !== projectId);
  const exempt = { ...except, projects: others(except?.projects) };
  const scope = {
    only: { ...only, projects: [...others(only?.projects), projectId] },
    ...(idsOf(exempt).length > 0 && { except: exempt }),
  };
  return { ...entry, scope };
}

/** Such as "3 connections · 1 refused · 2 kB sent, 4.1 MB received". */
export function describeTraffic({ connections, refused, bytesSent, bytesReceived }: Traffic): string {
  return [
    (connections > 0 || refused === 0) && counted(connections, 'connection'),
    refused > 0 && `${refused.toLocaleString('en')} refused`,
    connections > 0 && `${formatBytes(bytesSent)} sent, ${formatBytes(bytesReceived)} received`,
  ]
    .filter(Boolean)
    .join(' · ');
}
