import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { Preview } from './addresses';
import { cookiesForBrowser, cookiesForServer } from './cookies';

/** Those about one connection, and those by which a proxy would tell the server its outer name. */
const NOT_FOR_SERVER = /^(connection|keep-alive|upgrade|expect|cookie|forwarded|x-forwarded-.*|proxy-.*)$/;
/** Those about one connection, and those that would reach beyond the preview's own origin. */
const NOT_FOR_BROWSER =
  /^(connection|keep-alive|upgrade|transfer-encoding|clear-site-data|strict-transport-security|alt-svc|access-control-.*|x-accel-.*)$/;

/** False where another page has sent the request. To a browser that may be the same site, so cookies come along. */
export function isFromOwnPage({ origin: own }: Preview, { method, headers }: IncomingMessage): boolean {
  const { origin, referer, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers;
  if (site === 'same-origin' || site === 'none') return true;
  if (origin !== undefined) return origin === own;
  if (site) return method === 'GET' && destination === 'document';
  // Over plain HTTP, browsers say less. The last header marks a link that was followed.
  return !referer || referer.startsWith(`${own}/`) || 'upgrade-insecure-requests' in headers;
}

/** Dev servers refuse a Host or Origin that is not local. A name below `localhost` is, and keeps their links right. */
function innerOrigin({ origin, port }: Preview): string {
  return new URL(origin).hostname.endsWith('.localhost') ? origin : `http://localhost:${port}`;
}

export function headersForServer(preview: Preview, headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  const inner = innerOrigin(preview);
  const { origin, referer } = headers;
  const cookie = cookiesForServer(preview, headers.cookie);
  return {
    ...without(NOT_FOR_SERVER, headers),
    host: new URL(inner).host,
    ...(cookie && { cookie }),
    ...(origin === preview.origin && { origin: inner }),
    ...(referer?.startsWith(`${preview.origin}/`) && { referer: inner + referer.slice(preview.origin.length) }),
  };
}

export function headersForBrowser(preview: Preview, headers: IncomingHttpHeaders): Record<string, string[]> {
  const local = new RegExp(
    String.raw`^(https?:)?//(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])(:${preview.port})${preview.port === 80 ? '?' : ''}(?=[/?#]|$)`,
    'i',
  );
  const changed = {
    ...without(NOT_FOR_BROWSER, headers),
    location: headers.location?.replace(local, preview.origin),
    'set-cookie': headers['set-cookie']?.flatMap((cookie) => cookiesForBrowser(preview, cookie)),
    // No other page may embed it.
    'content-security-policy': [headers['content-security-policy'] ?? [], "frame-ancestors 'self'"].flat(),
    'cross-origin-resource-policy': 'same-origin',
    // Under `no-referrer`, its own forms would not say where they come from.
    'referrer-policy': 'same-origin',
  };
  return Object.fromEntries(Object.entries(changed).map(([name, value = []]) => [name, [value].flat()]));
}

function without(names: RegExp, headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !names.test(name)));
}
