/** A host as people type or paste it: `example.com`, `example.com:8080` or a whole URL. The console says if it is well formed. */
export function readTypedHost(typed: string): { host: string; port?: number } {
  const text = typed.trim().toLowerCase();
  const [, scheme, authority = text] = /^([a-z]+):\/\/(?:[^/@]*@)?([^/?#]*)/.exec(text) ?? [];
  const [, host = authority, port] = /^(\[.+\]|[^:]+):(\d+)$/.exec(authority) ?? [];
  return { host: host.replace(/^\[(.+)\]$|\.$/, '$1'), port: port ? Number(port) : scheme === 'http' ? 80 : undefined };
}
