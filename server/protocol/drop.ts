/** The start of a command that runs the rest as that user alone. node-pty's own `uid` option would keep root's groups. */
export function asUser(uid: number, gid: number = uid): string[] {
  return ['setpriv', `--reuid=${uid}`, `--regid=${gid}`, '--clear-groups', '--inh-caps=-all', '--no-new-privs', '--'];
}

/** All the environment that anything running as root gets. */
export const ROOT_ENVIRONMENT = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin:/usr/local/bin', LANG: 'C.UTF-8' };
