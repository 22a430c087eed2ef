import { hostname, networkInterfaces } from 'node:os';
import type { Settings } from '../../settings';

const LOOPBACK = /^(127(\.\d+){3}|\[?::1\]?|(.+\.)?localhost)$/;
/** Bridges to containers and virtual machines, which lead nowhere that a teammate sits. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|lxc|lxd|cni)/;

/** When no other machine can use the console: the settings that would let them. */
export function localOnlyFix({ host, port, url }: Settings, ownAddress = lanAddress): string | undefined {
  const published = new URL(url);
  const listensLocally = LOOPBACK.test(host);
  if (LOOPBACK.test(published.hostname)) {
    const everywhere = listensLocally || ['0.0.0.0', '::'].includes(host);
    const address = everywhere ? ownAddress() : host.includes(':') ? `[${host}]` : host;
    return `HOST=${listensLocally ? '0.0.0.0' : host} AGENT_GUARD_URL=http://${address}:${port}`;
  }
  const throughProxy = published.protocol === 'https:' || published.port !== String(port);
  return listensLocally && !throughProxy ? `HOST=0.0.0.0 AGENT_GUARD_URL=${url}` : undefined;
}

function lanAddress(): string {
  const found = Object.entries(networkInterfaces())
    .flatMap(([name, addresses = []]) => (VIRTUAL_INTERFACE.test(name) ? [] : addresses))
    .find(({ family, internal }) => family === 'IPv4' && !internal);
  return found?.address ?? hostname();
}
