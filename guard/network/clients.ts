// The programs whose arguments say where they connect. A host that is missed here is asked about when it is dialled.
import { parseArgs } from 'node:util';
import type { Endpoint } from './connection';
import { endpoint, endpointOfRemote, endpointOfUrl } from './endpoints';

type Client = (args: string[]) => (Endpoint | undefined)[];

interface Parsed {
  operands: string[];
  /** The values of any of these options. */
  values(...names: string[]): string[];
  has(...names: string[]): boolean;
}

/** `letters` and `names` are the short and long options that take a value. */
function parse(args: string[], letters: string, names: string[] = []): Parsed {
  const options = Object.fromEntries([...letters, ...names].map((name) => [name, { type: 'string' as const }]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true, tokens: true });
  const given = (wanted: string[]): { value?: string }[] =>
    tokens.flatMap((token) => (token.kind === 'option' && wanted.includes(token.name) ? token : []));
  return {
    operands: positionals,
    values: (...wanted) => given(wanted).flatMap(({ value }) => value ?? []),
    has: (...wanted) => given(wanted).length > 0,
  };
}

/** After a long option that is unknown here, `example.com` could be its value, such as a file's name. */
function webAddress(operand: string, args: string[]): Endpoint | undefined {
  if (operand.includes('://')) return endpointOfUrl(operand);
  const before = args[args.indexOf(operand) - 1] ?? '';
  const isHost = /^[\w-]+(?:\.[\w-]+)+(?:[:/?]|$)/.test(operand) && !/^--[^=]+$/.test(before);
  return isHost ? endpointOfUrl(`http://${operand}`) : undefined;
}

const curl: Client = (args) => {
  const { operands, values, has } = parse(args, 'AbcCdDeEFHKmoPQrtTuUwxXyYz', [
    ...['url', 'header', 'referer', 'user-agent', 'output', 'form', 'json', 'write-out', 'proxy', 'cookie'],
    ...['data', 'data-raw', 'data-binary', 'data-urlencode', 'form-string', 'url-query'],
  ]);
  // With these, the address in the URL is not the one that is dialled.
  if (has('unix-socket', 'abstract-unix-socket', 'resolve', 'connect-to', 'x', 'proxy', 'socks5', 'socks5-hostname'))
    return [];
  return [...operands, ...values('url')].map((operand) => webAddress(operand, args));
};

const wget: Client = (args) =>
  parse(args, 'aABDeiIloOPQRtTUwX', ['header', 'referer', 'user-agent', 'post-data', 'body-data', 'base']).operands.map(
    (operand) => webAddress(operand, args),
  );

const git: Client = (args) => {
  const { operands } = parse(args, 'Ccbo', [
    'git-dir',
    'work-tree',
    'branch',
    'depth',
    'origin',
    'filter',
    'reference',
    'config',
    'push-option',
    'name',
  ]);
  const [subcommand = '', remote = '', next = ''] = operands;
  if (subcommand === 'submodule') return remote === 'add' ? [endpointOfRemote(next)] : [];
  return ['clone', 'fetch', 'pull', 'push', 'ls-remote'].includes(subcommand) ? [endpointOfRemote(remote)] : [];
};

/** A name with no dot is most often an alias, which ssh's configuration turns into another host. */
function unlessAlias(found: Endpoint | undefined): Endpoint | undefined {
  return found && /[.:]/.test(found.host) ? found : undefined;
}

function isRerouted({ has, values }: Parsed): boolean {
  return has('J', 'F') || values('o').some((option) => /^(?:Proxy|HostName|Port)/i.test(option));
}

const ssh: Client = (args) => {
  const letters = 'BbcDEeFIiJLlmOoPpQRSWw';
  const [destination = ''] = parse(args, letters).operands;
  // What follows the destination is the remote command, with options of its own.
  const rest = args.slice(args.indexOf(destination) + 1);
  const [remoteCommand] = parse(rest, letters).operands;
  const parsed = parse(
    remoteCommand ? args.slice(0, args.length - rest.length + rest.indexOf(remoteCommand)) : args,
    letters,
  );
  if (isRerouted(parsed) || parsed.has('G', 'V', 'O', 'Q')) return [];
  const remote = destination.includes('://') ? destination : `${destination}:`;
  return [unlessAlias(endpointOfRemote(remote, parsed.values('p')[0]))];
};

const scp: Client = (args) => {
  const parsed = parse(args, 'cDFiJloPSX');
  if (isRerouted(parsed)) return [];
  return parsed.operands.map((operand) => unlessAlias(endpointOfRemote(operand, parsed.values('P')[0])));
};

const sftp: Client = (args) => {
  const parsed = parse(args, 'BbcDFiJloPRSsX');
  const [destination = ''] = parsed.operands;
  const remote = destination.includes(':') ? destination : `${destination}:`;
  return isRerouted(parsed) ? [] : [unlessAlias(endpointOfRemote(remote, parsed.values('P')[0]))];
};

const rsync: Client = (args) => {
  const { operands, values } = parse(args, 'efBMT', ['rsh', 'exclude', 'include', 'filter', 'chown', 'rsync-path']);
  const sshPort = /-p\s*(\d+)/.exec(values('e', 'rsh').join(' '))?.[1];
  return operands.map((operand) => unlessAlias(endpointOfRemote(operand, /^[^/[]+::/.test(operand) ? 873 : sshPort)));
};

/** A client that takes `-h HOST`, a port and a URL. */
function database(usualPort: number, portLetter: string, letters: string): Client {
  return (args) => {
    const { operands, values } = parse(args, `h${portLetter}${letters}`, [
      'host',
      'port',
      'dbname',
      'command',
      'execute',
      'uri',
      'eval',
    ]);
    const port = values(portLetter, 'port').at(-1) ?? usualPort;
    const urls = [...operands.slice(0, 1), ...values('d', 'dbname', 'u', 'uri')].filter(
      (url) => !url.startsWith('http'),
    );
    return [endpoint(values('h', 'host').at(-1), port), ...urls.map(endpointOfUrl)];
  };
}

const netcat: Client = (args) => {
  const { operands, has } = parse(args, 'IiMmOPpqsTVWwXx');
  return has('l', 'listen', 'u', 'U', 'x') ? [] : [endpoint(operands[0], operands[1])];
};

/** A package manager connects to a registry or a package's URL only under these subcommands. */
function installer(subcommands: string[], sources: string[]): Client {
  return (args) => {
    const { operands, values, has } = parse(args, sources.filter((name) => name.length === 1).join(''), sources);
    const isInstall = operands.slice(0, 2).some((word) => subcommands.includes(word));
    if (!isInstall || operands[0] === 'config' || has('offline')) return [];
    return [...operands, ...values(...sources)].map((source) =>
      endpointOfUrl(source.replace(/^[\w.[\]-]+\s*@\s*/, '')),
    );
  };
}

const postgres = database(5432, 'p', 'cdfFLoPRTUv');
const mysql = database(3306, 'P', 'DeSu');
const npm = installer(['install', 'i', 'add', 'ci', 'update', 'view', 'info', 'publish'], ['registry']);
const pip = installer(
  ['install', 'download', 'wheel', 'add', 'sync', 'lock'],
  ['i', 'f', 'e', 'r', 'index-url', 'extra-index-url', 'find-links', 'index', 'default-index'],
);

export const CLIENTS: ReadonlyMap<string, Client> = new Map(
  Object.entries({
    ...{ curl, wget, git, ssh, scp, sftp, rsync },
    ...{ nc: netcat, ncat: netcat, netcat, telnet: netcat },
    ...{ psql: postgres, pg_dump: postgres, pg_restore: postgres, pg_isready: postgres },
    ...{ mysql, mysqldump: mysql, mariadb: mysql },
    'redis-cli': database(6379, 'p', 'anu'),
    mongosh: database(27_017, '', 'up'),
    ...{ npm, pnpm: npm, yarn: npm, bun: npm, pip, pipx: pip, uv: pip },
    cargo: installer(['install', 'add'], ['git', 'index']),
    gem: installer(['install'], ['s', 'source']),
  }),
);
