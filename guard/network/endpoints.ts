import { normalizeHost } from './address';
import type { Endpoint } from './connection';

const PORTS = new Map(
  Object.entries({
    http: 80,
    https: 443,
    ws: 80,
    wss: 443,
    ftp: 21,
    ssh: 22,
    scp: 22,
    sftp: 22,
    git: 9418,
    rsync: 873,
    postgres: 5432,
    postgresql: 5432,
    mysql: 3306,
    redis: 6379,
    rediss: 6379,
    mongodb: 27_017,
  }),
);

/** Undefined unless both are well formed. */
export function endpoint(name: string | undefined, port: number | string | undefined): Endpoint | undefined {
  const [host, number] = [normalizeHost(name ?? ''), Number(port)];
  return host && Number.isInteger(number) && number > 0 && number < 65_536 ? { host, port: number } : undefined;
}

/** Also reads a scheme such as `git+https` or `sparse+https`. */
export function endpointOfUrl(text: string): Endpoint | undefined {
  const address = text.replace(/^[a-z]+\+(?=[a-z]+:)/, '');
  if (!/^[a-z]+:\/\//i.test(address) || !URL.canParse(address)) return undefined;
  const { protocol, hostname, port } = new URL(address);
  const usualPort = PORTS.get(protocol.slice(0, -1));
  return usualPort ? endpoint(hostname, port || usualPort) : undefined;
}

/** A URL, or `[user@]host:path` as git, scp and rsync take it. */
export function endpointOfRemote(text: string, sshPort: number | string = 22): Endpoint | undefined {
  if (text.includes('://')) return endpointOfUrl(text);
  return endpoint(/^(?:[^@/:]+@)?(\[[^\]]+\]|[^@/:]+):/.exec(text)?.[1], sshPort);
}
