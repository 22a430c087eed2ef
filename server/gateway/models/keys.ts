// Turns a session's request into the provider's: the real address, and the real key in place of the stand-in.
import type { IncomingHttpHeaders } from 'node:http';
import { PROVIDERS, type ProviderId } from '@/common/model-providers';
import type { ModelRoute } from '../../protocol/models';
import { isStandIn } from '../stand-ins';
import { ModelRefusal } from './refusal';

/** A key is taken from these and put into these alone, so that none lands where a server would store or repeat it. */
const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];
/** Google also takes a key in the address. */
const KEY_PARAMETER = 'key';

export interface Addressed {
  url: URL;
  headers: IncomingHttpHeaders;
}

/** A stand-in that a request holds: whose it is, and in which header. */
export interface Offer {
  variable: string;
  header: string;
}

/** Where a provider's base URL is on the gateway. It ends as the real one does, for the programs that look. */
export function localPathOf(provider: ProviderId): string {
  return `/${provider}${new URL(PROVIDERS[provider].defaultBaseUrl).pathname.replace(/\/$/, '')}`;
}

export function findStandIns(provider: ProviderId, standIns: Record<string, string>, request: Addressed): Offer[] {
  const headers: IncomingHttpHeaders = {
    'x-goog-api-key': request.url.searchParams.get(KEY_PARAMETER) ?? undefined,
    ...request.headers,
  };
  return Object.entries(standIns)
    .filter(([variable]) => variable in PROVIDERS[provider].keys)
    .flatMap(([variable, standIn]) =>
      KEY_HEADERS.filter((header) => isStandIn(String(headers[header]).replace(/^Bearer +/i, ''), standIn)).map(
        (header) => ({ variable, header }),
      ),
    );
}

export function baseUrlOf(provider: ProviderId, { baseUrl }: ModelRoute): URL {
  const base = URL.parse(baseUrl);
  if (base && /^https?:$/.test(base.protocol)) return base;
  throw new ModelRefusal(400, `The stored ${PROVIDERS[provider].baseUrlVariable} is no http or https address.`);
}

/** The request decides only the end of the path, and the query. The host is the route's. */
export function withRealKey(provider: ProviderId, route: ModelRoute, offers: Offer[], request: Addressed): Addressed {
  const url = baseUrlOf(provider, route);
  url.pathname = url.pathname.replace(/\/$/, '') + request.url.pathname.slice(localPathOf(provider).length);
  const query = request.url.search.slice(1).split('&');
  url.search = [url.search.slice(1), ...query.filter((pair) => !pair.startsWith(`${KEY_PARAMETER}=`))]
    .filter(Boolean)
    .join('&');

  const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !KEY_HEADERS.includes(name)));
  const login = loginIn(url);
  if (login) headers.authorization = `Basic ${login}`;
  const stillStored = offers.filter(({ variable }) => route.keys[variable]);
  // A key may have given way to one of another kind, which has a header of its own.
  const usual = Object.entries(PROVIDERS[provider].keys).map(([variable, header]) => ({ variable, header }));
  for (const { variable, header } of stillStored.length > 0 ? stillStored : usual) {
    const key = route.keys[variable];
    if (key) headers[header] = header === 'authorization' ? `Bearer ${key}` : key;
  }
  return { url, headers };
}

/** All that the gateway adds to a request, and that a reply must not repeat. */
export function secretsOf(provider: ProviderId, route: ModelRoute): string[] {
  return [...Object.values(route.keys), loginIn(baseUrlOf(provider, route)) ?? ''];
}

function loginIn({ username, password }: URL): string | undefined {
  return username ? Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64') : undefined;
}
