import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/** `link_local` takes in the clouds' metadata services, and `loopback` the unspecified address, which also leads there. */
export type AddressClass = 'public' | 'private' | 'loopback' | 'link_local';

export type Range = ReturnType<typeof ipaddr.parseCIDR>;

/** The metadata services of AWS, Google, Alibaba and Azure that are outside the link-local ranges. */
const METADATA = ['fd00:ec2::254/128', 'fd20:ce::254/128', '100.100.100.200/32', '168.63.129.16/32'].map(
  ipaddr.parseCIDR,
);
/** Reserved for examples. They lead to nobody's private network. */
const DOCUMENTATION = ['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24', '2001:db8::/32'].map(ipaddr.parseCIDR);

const LABEL = /^(?!-)[a-z0-9_-]{1,63}(?<!-)$/;
/** Resolvers read a name that ends so as an address: `2130706433`, `0x7f.1`. */
const NUMERIC = /^(?:\d+|0x[0-9a-f]*)$/;
const MAX_NAME_LENGTH = 253;

export function isAddress(host: string): boolean {
  return isIP(host) !== 0;
}

/** A name or address in its one spelling, or undefined if it is malformed. Names outside ASCII must be in punycode. */
export function normalizeHost(text: string): string | undefined {
  if (!/^[\w.:[\]-]+$/.test(text)) return undefined;
  const bare = text.replace(/^\[(.*:.*)\]$/, '$1');
  if (isAddress(bare)) return ipaddr.process(bare).toString();
  const name = text.toLowerCase().replace(/\.$/, '');
  const labels = name.split('.');
  const isName = name.length <= MAX_NAME_LENGTH && labels.every((label) => LABEL.test(label));
  return isName && !NUMERIC.test(labels.at(-1) ?? '') ? name : undefined;
}

export function classOf(address: string): AddressClass {
  const parsed = ipaddr.process(address);
  const range = parsed.range();
  // NAT64 carries an IPv4 address in its last four bytes.
  if (range === 'rfc6052') return classOf(parsed.toByteArray().slice(-4).join('.'));
  if (range === 'linkLocal' || METADATA.some((each) => isInRange(parsed, each))) return 'link_local';
  if (range === 'loopback' || range === 'unspecified') return 'loopback';
  return range === 'unicast' || DOCUMENTATION.some((each) => isInRange(parsed, each)) ? 'public' : 'private';
}

/** Inside a session, these are the session itself. */
export function isLoopback(host: string): boolean {
  return isAddress(host) ? classOf(host) === 'loopback' : host === 'localhost' || host.endsWith('.localhost');
}

export function isInRange(address: Range[0], range: Range): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}
