import { messageOf } from '@/guard/errors';
import type { GitAccess } from '../protocol/launch';
import { webAddressOf } from '../protocol/web-address';
import type { Shell } from './shell';

export const LISTING_MS = 30_000;

/** For git: SSH fails where it would ask, unless the person has an SSH command of their own. */
export const UNATTENDED = ['-c', 'core.sshCommand=ssh -o BatchMode=yes -o StrictHostKeyChecking=accept-new'];

/** A failure that a git token, or a better one, would mend. */
export class TokenNeeded extends Error {}

const REFUSED = /could not read (Username|Password)|Authentication failed|Permission denied \(|error: 40[13]/;
const NOT_FOUND = /repository .*not found|error: 404|not appear to be a git repository|is this a git repository/i;
const UNREACHABLE: [RegExp, string][] = [
  [/resolve host|ENOTFOUND|EAI_AGAIN/i, 'this machine cannot look up its name'],
  [
    /Failed to connect|Couldn't connect|Connection refused|unable to connect|ECONNREFUSED|E(HOST|NET)UNREACH/i,
    'it does not accept connections',
  ],
  [/timed out|did not (finish in|answer)/i, 'it did not answer in time'],
  [/certificate/i, 'this machine does not trust its certificate'],
  [/Host key verification failed/, 'its SSH key has changed'],
];

/** Says in words why git could not read from the server, or write to it. */
export function explained(error: unknown, { repository, token }: GitAccess, wish: 'read' | 'push to'): Error {
  const said = messageOf(error);
  if (!repository) return new Error(`Git could not read the repository: ${said}`);
  const { host } = webAddressOf(repository);
  if (REFUSED.test(said)) {
    return new TokenNeeded(
      token
        ? `${host} refused your git token. It may have expired, or may not be allowed to ${wish} this repository.`
        : `${host} asks for a git token to ${wish} this repository.`,
    );
  }
  if (NOT_FOUND.test(said)) {
    const orElse = token ? 'your git token may not see it' : 'it is private and needs a git token';
    return new TokenNeeded(`${host} has no repository at this address, or ${orElse}.`);
  }
  const cause = UNREACHABLE.find(([sign]) => sign.test(said))?.[1];
  return new Error(cause ? `${host} cannot be reached: ${cause}.` : `Git could not ${wish} the repository: ${said}`);
}

export interface Branch {
  name: string;
  commit: string;
}

/** The default branch comes first. */
export async function listBranches(shell: Shell, source: string): Promise<Branch[]> {
  const listing = await shell(['git', ...UNATTENDED, 'ls-remote', '--symref', '--', source, 'HEAD', 'refs/heads/*'], {
    timeoutMs: LISTING_MS,
  });
  const heads = [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit = '', name = '']) => ({
    commit,
    name,
  }));
  // A bundle does not name its default branch, only that branch's commit.
  const named = listing.match(/^ref: refs\/heads\/(.+)\tHEAD$/m)?.[1];
  const head = listing.match(/^(\w+)\tHEAD$/m)?.[1];
  const likelihood = ({ commit, name }: Branch): number =>
    (name === named ? 4 : 0) + (commit === head ? 2 : 0) + (['main', 'master'].includes(name) ? 1 : 0);
  return heads.toSorted((a, b) => likelihood(b) - likelihood(a));
}
