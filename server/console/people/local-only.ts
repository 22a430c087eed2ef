import { hostname, networkInterfaces } from 'node:os';
import { isLoopback, publicName, type Settings } from '../../settings';

/** Bridges to containers and virtual machines, which lead nowhere that a teammate sits. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|lxc|lxd|cni)/;

/** When no other machine can use the console: the settings that would let them. */
export function localOnlyFix({ host, port, url }: Settings, ownAddress = lanAddress): string | undefined {
  const published = new URL(url);
  const listensLocally = isLoopback(host);
  if (isLoopback(published.hostname)) {
    return `HOST=${listensLocally ? '0.0.0.0' : host} AGENT_GUARD_URL=http://${publicName(host) ?? ownAddress()}:${port}`;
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
