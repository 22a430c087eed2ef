import { expect, test } from 'vitest';
import { findNamespacesFault } from './namespaces';

const REFUSED = 'bwrap: Creating new namespace failed: Operation not permitted';

/** A machine on which bubblewrap starts a program under this profile, but no second bubblewrap. */
const confinedBy =
  (profile: string) =>
  async (...command: string[]) => {
    if (command.lastIndexOf('bwrap') > 0) throw new Error(REFUSED);
    return profile;
  };

test('a failed probe names AppArmor only when its profile for bwrap is the cause', async () => {
  expect(await findNamespacesFault(confinedBy('bwrap//&unpriv_bwrap (enforce)\n'))).toContain('AppArmor');
  expect(await findNamespacesFault(confinedBy('unconfined\n'))).toBe(REFUSED);
});
