// Which stored key a session uses for each provider, and where that key may be sent.
import { MODEL_KEY_VARIABLES, PROVIDER_IDS, PROVIDERS, type ProviderId } from '@/common/model-providers';
import type { KeyOwner, ModelRoute, ModelRoutes } from '../../protocol/models';

type Variables = Record<string, string>;

/** The first to have a key wins. */
const OWNERS: KeyOwner[] = ['person', 'project', 'team'];

export function modelRoutes(stored: Record<KeyOwner, Variables>): ModelRoutes {
  return Object.fromEntries(PROVIDER_IDS.map((id) => [id, routeFor(id, stored)]).filter(([, route]) => route));
}

/**
 * A key belongs to the base URL that is stored beside it, or else further down the list. A different one further up
 * shuts it out: a member's own server must never be sent the team's key.
 */
function routeFor(id: ProviderId, stored: Record<KeyOwner, Variables>): ModelRoute | undefined {
  const { keys, baseUrlVariable, defaultBaseUrl } = PROVIDERS[id];
  const keysOf = (owner: KeyOwner): [string, string][] =>
    Object.entries(stored[owner]).filter(([name]) => Object.hasOwn(keys, name));
  const baseUrlAmong = (owners: KeyOwner[]): string =>
    (owners.map((owner) => stored[owner][baseUrlVariable]).find(Boolean) ?? defaultBaseUrl).replace(/\/$/, '');

  const baseUrl = baseUrlAmong(OWNERS);
  const keyOwner = OWNERS.find(
    (owner, index) => keysOf(owner).length > 0 && baseUrlAmong(OWNERS.slice(index)) === baseUrl,
  );
  return keyOwner && { keyOwner, baseUrl, keys: Object.fromEntries(keysOf(keyOwner)) };
}

/** Leaves out what only the keeper may know: every model key, and the base URLs that it sends them to. */
export function withoutModelKeys(variables: Variables, routes: ModelRoutes): Variables {
  const baseUrls = PROVIDER_IDS.filter((id) => routes[id]).map((id) => PROVIDERS[id].baseUrlVariable);
  const withheld = [...MODEL_KEY_VARIABLES, ...baseUrls];
  return Object.fromEntries(Object.entries(variables).filter(([name]) => !withheld.includes(name)));
}
