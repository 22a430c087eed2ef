import { type Connection, connectionSchema } from '@/guard/network/connection';

interface HostRow {
  host: string;
  port: number;
  address: string | null;
  kind: string;
  own: boolean | number;
}

/** A session's counts for one host, as a connection that can be judged again. */
export function storedConnection({ host, port, address, kind, own }: HostRow): Connection {
  return connectionSchema.parse({ host, port, address: address ?? undefined, kind, own: Boolean(own) });
}
