import { join, quote } from 'shlex';

/** Part of every Debian and Ubuntu system. The path is fixed, because an agent can change its PATH. */
export const PERL = '/usr/bin/perl';

/** Given a missing script by name, Perl exits 2, and that would stop every call. */
const LOADER = 'do(shift) or print q({"systemMessage":"agent-guard: the hook is missing."})';

export interface HookWiring {
  /** The path of `shim.pl`. */
  shim: string;
  /** An absolute path. */
  socket: string;
  /** The command that judges a payload when nothing answers on the socket. */
  fallback?: string[];
  env?: Record<string, string>;
}

/** The shell command line that an agent CLI runs as its hook. */
export function hookCommand({ shim, socket, fallback = [], env = {} }: HookWiring): string {
  // Each unset variable can break Perl, and a locale that is not installed makes it print warnings.
  const variables = Object.entries({ ...env, LC_ALL: 'C' }).map(([name, value]) => `${name}=${quote(value)}`);
  return `unset PERL_UNICODE PERL5OPT PERLIO; ${variables.join(' ')} exec ${join([PERL, '-fe', LOADER, shim, socket, ...fallback])}`;
}
