// Where programs connect, as far as their arguments say. A host that is missed here is asked about when it is dialled.
import type { Endpoint } from '../network/connection';
import { endpoint, endpointOfRemote, endpointOfUrl } from '../network/endpoints';
import type { Arguments } from './arguments';

/** An unknown part of an argument is a character that no host name has. */
export type Destinations = (options: Arguments<string>, args: string[]) => (Endpoint | undefined)[];

/** With these, the address in a URL is not the one that is dialled. */
const REROUTING = '--unix-socket --abstract-unix-socket --resolve --connect-to --proxy --socks5 --socks5-hostname';

export const webDestinations: Destinations = (options, args) => {
  if (options.has(REROUTING)) return [];
  const operands = options.operands.map((operand, index) => {
    if (operand.includes('://')) return endpointOfUrl(operand);
    // After an undeclared long option, `ca.pem` is more likely its value than a host.
    const mayBeValue = options.doubtful.includes(index) && args[(options.positions[index] ?? 0) - 1]?.startsWith('--');
    return !mayBeValue && /^[\w-]+(?:\.[\w-]+)+(?:[:/?]|$)/.test(operand)
      ? endpointOfUrl(`http://${operand}`)
      : undefined;
  });
  return [...operands, ...options.values('--url').map(endpointOfUrl)];
};

export const gitDestinations: Destinations = ({ subcommands, operands }) => {
  const [subcommand = '', ...rest] = [...subcommands, ...operands];
  const isRemote =
    /^(?:clone|fetch|pull|push|ls-remote)$/.test(subcommand) || (subcommand === 'submodule' && rest[0] === 'add');
  // Further on, `v1.2:main` is a refspec.
  const remotes = rest.filter((operand, index) => index === 0 || /:\/\/|@/.test(operand));
  return isRemote ? remotes.map((remote) => remoteHost(remote)) : [];
};

export const sshDestinations: Destinations = (options) => {
  const [destination = ''] = options.operands;
  if (isReconfigured(options) || options.has('-G -V -O -Q')) return [];
  return [remoteHost(destination.includes('://') ? destination : `${destination}:`, options.value('-p'))];
};

export const scpDestinations: Destinations = (options) =>
  isReconfigured(options) ? [] : options.operands.map((operand) => remoteHost(operand, options.value('-P')));

export const rsyncDestinations: Destinations = (options) => {
  const sshPort = /-p\s*(\d+)/.exec(options.value('--rsh') ?? '')?.[1];
  return options.operands.map((operand) => remoteHost(operand, /^[^/[]+::/.test(operand) ? 873 : sshPort));
};

export const netcatDestinations: Destinations = (options) =>
  options.has('-l --listen -u -U -x') ? [] : [endpoint(options.operands[0], options.operands[1])];

/** For a client that declares `--host` and `--port`, and also takes a URL. */
export function databaseDestinations(usualPort: number): Destinations {
  return (options) => {
    const urls = [...options.operands.slice(0, 1), ...options.values('--dbname --uri')];
    return [endpoint(options.value('--host'), options.value('--port') ?? usualPort), ...urls.map(endpointOfUrl)];
  };
}

const INSTALLS = /^(?:install|i|add|ci|update|view|info|publish|download|wheel|sync|lock)$/;
const SOURCES = '--registry --index-url --extra-index-url --find-links --index --default-index --git --source';

/** For a package manager that is given a registry, or a package by its URL. */
export const packageDestinations: Destinations = (options) => {
  const [subcommand = ''] = [...options.subcommands, ...options.operands].filter(
    (word) => !/^(?:pip|tool|global)$/.test(word),
  );
  if (!INSTALLS.test(subcommand) || options.has('--offline')) return [];
  const sources = [...options.operands, ...options.values(SOURCES)];
  return sources.map((source) => endpointOfUrl(source.replace(/^[\w.[\]-]+\s*@\s*/, '')));
};

/** Outside a URL, a name with no dot is most often an alias, which ssh's configuration turns into another host. */
function remoteHost(remote: string, sshPort?: string | number): Endpoint | undefined {
  const found = endpointOfRemote(remote, sshPort);
  return found && (remote.includes('://') || /[.:]/.test(found.host)) ? found : undefined;
}

function isReconfigured(options: Arguments<string>): boolean {
  return options.has('-J -F') || options.values('-o').some((option) => /^(?:Proxy|HostName|Port)/i.test(option));
}
