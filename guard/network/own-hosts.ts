import type { Endpoint } from './connection';
import { endpointOfRemote } from './endpoints';

/**
 * Tells a session's own hosts, given the addresses of its repository, its model and the operator's registries.
 * They are allowed even at a private address, unless the list says otherwise. Give the answer as a connection's `own`.
 */
export function ownHosts(urls: readonly (string | undefined)[]): (destination: Endpoint) => boolean {
  const own = urls.flatMap((url) => (url && endpointOfRemote(url)) || []);
  return ({ host, port }) => own.some((each) => each.host === host && each.port === port);
}
