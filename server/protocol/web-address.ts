/** A remote repository's address over HTTP, without a user name. An SSH address stands for the same path over HTTPS. */
export function webAddressOf(repository: string): URL {
  const url = new URL(repository.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'));
  return new URL(`${url.protocol.startsWith('http') ? url.origin : `https://${url.hostname}`}${url.pathname}`);
}
