/** Such as `example.com:443` or `[2001:db8::1]:22`. */
export function hostAndPort({ host, port }: { host: string; port: number }): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
