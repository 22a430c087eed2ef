// Each port of each session has an origin of its own: a host name where names cost nothing, and otherwise a port.
import { isLoopback, type Settings } from '../../settings';
import { LOOPBACK_NAMES } from '../access/address';

/** PORT-SESSION, and then which of the console's names the person signed in on, unless it is the usual one. */
const LABEL = /^([1-9]\d{0,4})-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})(?:-([1-9]))?$/;

export interface Target {
  sessionId: string;
  /** In the session. */
  port: number;
}

export interface Preview extends Target {
  origin: string;
  /** Where its visitors sign in. */
  consoleOrigin: string;
  /** With the console and the other previews, so that a browser gives them all the same cookies. */
  sharesHost: boolean;
}

/** The domain below which previews have names. Browsers resolve every name below `localhost` themselves. */
export function previewDomain({ url, previewDomain }: Settings): string | undefined {
  return previewDomain ?? (isLoopback(new URL(url).hostname) ? 'localhost' : undefined);
}

/** `consoleHost` is the Host by which the caller came, as through an SSH tunnel. */
export function namedOrigin(settings: Settings, { sessionId, port }: Target, consoleHost: string): string {
  const domain = previewDomain(settings);
  const address = new URL(settings.url);
  if (domain === 'localhost') address.host = consoleHost;
  const alias = consoleNames(settings).indexOf(address.hostname);
  address.hostname = `${port}-${sessionId}${alias > 0 ? `-${alias}` : ''}.${domain}`;
  return address.origin;
}

export function namedPreview(settings: Settings, { hostname, origin, port: outerPort }: URL): Preview | undefined {
  const domain = previewDomain(settings);
  const [label = '', ...rest] = hostname.split('.');
  const [, port, sessionId, alias = 0] = LABEL.exec(label) ?? [];
  const consoleName = consoleNames(settings)[Number(alias)];
  if (rest.join('.') !== domain || !sessionId || !consoleName || Number(port) > 65_535) return undefined;
  const home = new URL(settings.url);
  if (domain === 'localhost') Object.assign(home, { hostname: consoleName, port: outerPort });
  return { sessionId, port: Number(port), origin, consoleOrigin: home.origin, sharesHost: false };
}

function consoleNames({ url }: Settings): string[] {
  return [new URL(url).hostname, ...LOOPBACK_NAMES];
}

/** Whether this is one of the ports that previews take on the console's own host name. */
export function isPreviewPort(
  { url, previewPorts: [first, last] }: Settings,
  { hostname, port, origin }: URL,
): boolean {
  const isConsolesHost = hostname === new URL(url).hostname && !isLoopback(hostname);
  return isConsolesHost && origin !== url && Number(port) >= first && Number(port) <= last;
}
