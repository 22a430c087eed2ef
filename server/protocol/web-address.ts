/** Azure DevOps has other hosts and paths for SSH than for HTTPS. */
const AZURE_SSH_HOSTS = ['ssh.dev.azure.com', 'vs-ssh.visualstudio.com'];

/** A remote repository's address over HTTP, without a user name. An SSH address stands for the same path over HTTPS. */
export function webAddressOf(repository: string): URL {
  const url = new URL(repository.replace(/^([\w.-]+@[\w.-]+):\/?/, 'ssh://$1/'));
  if (AZURE_SSH_HOSTS.includes(url.hostname))
    return new URL(`https://dev.azure.com${url.pathname.replace(/^\/v3(\/[^/]+\/[^/]+)\//, '$1/_git/')}`);
  return new URL(`${url.protocol.startsWith('http') ? url.origin : `https://${url.hostname}`}${url.pathname}`);
}

/** Git hosts ignore case in a repository's path, and a `.git` at its end. */
export function isSameRepository(a: URL, b: URL): boolean {
  const nameOf = ({ origin, pathname }: URL): string => origin + pathname.toLowerCase().replace(/(\.git)?\/*$/, '');
  return nameOf(a) === nameOf(b);
}
