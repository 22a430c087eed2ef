import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { Refusal } from '../../errors';
import { DEFAULT_HOSTNAME, type Settings } from '../../settings';

export const LOOPBACK_NAMES = [DEFAULT_HOSTNAME, 'localhost', '127.0.0.1', '[::1]'];

/** Refuses DNS rebinding (a foreign Host) and other sites' pages (a foreign Origin), an agent's dev server included. */
export function checkAddress({ url, host }: Settings, headers: IncomingHttpHeaders): void {
  const hostname = URL.parse(`http://${headers.host}`)?.hostname ?? '';
  if (![...LOOPBACK_NAMES, new URL(url).hostname, host].includes(hostname) || hostname === '0.0.0.0') {
    throw new Refusal(
      'forbidden',
      'The console does not answer to this host name. To use it, start the console with AGENT_GUARD_URL set to this address.',
    );
  }
  const { origin } = headers;
  const ownOrigins =
    url.startsWith('https:') && !LOOPBACK_NAMES.includes(hostname) ? [url] : [url, `http://${headers.host}`];
  if (origin !== undefined && !ownOrigins.includes(origin)) {
    throw new Refusal(
      'forbidden',
      `Requests from other sites are refused. The console's address (AGENT_GUARD_URL) is ${url}.`,
    );
  }
}

/** Only a trusted proxy is believed, and only for the last entry, which it wrote itself: the rest is the client's word. */
export function clientAddress({ trustedProxies }: Settings, peer = '', forwardedFor = ''): string {
  const forwarded = forwardedFor.split(',').at(-1)?.trim() ?? '';
  return trustedProxies.includes(peer.replace(/^::ffff:/, '')) && isIP(forwarded) ? forwarded : peer;
}
