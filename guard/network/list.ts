import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { POLICY_LIMITS } from '@/common/limits';
import { scopeSchema } from '../rules/schemas';
import { isAddress, isInRange, normalizeHost, type Range } from './address';

const HOST_ACTIONS = ['allow', 'ask', 'deny'] as const;
export type HostAction = (typeof HOST_ACTIONS)[number];

const FORMS = 'Write a name, an address or a range, such as example.com, *.example.com, 10.0.0.5 or 10.0.0.0/24';
const PORT = 'A port is a whole number from 1 to 65535';

/** A name, all names below one, an address or a range, in its one spelling. */
export function normalizePattern(text: string): string | undefined {
  const [, address = '', bits] = /^(.+)\/(\d{1,3})$/.exec(text) ?? [];
  if (bits) {
    if (!isAddress(address) || address.includes('%') || !ipaddr.isValidCIDR(text)) return undefined;
    return `${(isIP(address) === 4 ? ipaddr.IPv4 : ipaddr.IPv6).networkAddressFromCIDR(text)}/${Number(bits)}`;
  }
  if (!text.startsWith('*.')) return normalizeHost(text);
  const parent = normalizeHost(text.slice(2));
  return parent && !isAddress(parent) ? `*.${parent}` : undefined;
}

export const hostEntrySchema = z.strictObject({
  host: z
    .string(FORMS)
    .overwrite((text) => normalizePattern(text.trim()) ?? text)
    .refine(normalizePattern, FORMS),
  /** With none, every port. */
  ports: z.array(z.int(PORT).min(1, PORT).max(65_535, PORT)).min(1, 'Leave it out for every port').max(50).optional(),
  action: z.enum(HOST_ACTIONS),
  scope: scopeSchema.optional(),
});
export type HostEntry = z.infer<typeof hostEntrySchema>;

/** The three settings are about public hosts that are on no list. */
export const networkSchema = z.object({
  unlisted: z.enum(['ask', 'deny', 'monitor']),
  /** A page that the CLI's own fetch tool asks for. */
  fetchTool: z.enum(HOST_ACTIONS).default('allow'),
  /** Any host, while the project's set-up command runs. */
  setUp: z.enum(HOST_ACTIONS).default('allow'),
  hosts: z.array(hostEntrySchema).max(POLICY_LIMITS.hosts),
});
export type Network = z.infer<typeof networkSchema>;

export const DEFAULT_NETWORK: Network = { unlisted: 'ask', fetchTool: 'allow', setUp: 'allow', hosts: [] };

/** The most specific entry for a name or an address. Of equals, the first. */
export function entryFor(entries: readonly HostEntry[], host: string, port: number): HostEntry | undefined {
  const address = isAddress(host) ? ipaddr.process(host) : undefined;
  const covers = (entry: HostEntry): boolean => {
    if (entry.host.startsWith('*.')) return host.endsWith(entry.host.slice(1));
    return address && entry.host.includes('/') ? isInRange(address, rangeOf(entry)) : host === entry.host;
  };
  return entries
    .filter((entry) => covers(entry) && (entry.ports?.includes(port) ?? true))
    .toSorted((a, b) => precision(b.host) - precision(a.host) || Number(!a.ports) - Number(!b.ports))[0];
}

/** Parsing each range for each connection would take milliseconds. */
const ranges = new WeakMap<HostEntry, Range>();

function rangeOf(entry: HostEntry): Range {
  const range = ranges.get(entry) ?? ipaddr.parseCIDR(entry.host);
  ranges.set(entry, range);
  return range;
}

function precision(pattern: string): number {
  if (pattern.includes('/')) return Number(pattern.split('/')[1]);
  return pattern.startsWith('*.') ? pattern.length : Number.MAX_SAFE_INTEGER;
}
