import { existsSync, readFileSync, statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { COMMAND_LINE, makeResetLink } from '../console/people/reset-link';
import type { Layout } from '../protocol/layout';
import { isRoot, readSettings } from '../settings';
import { findInstall } from '../supervisor/data-folder';
import { print } from './output';
import { rerunAsRoot } from './root';

interface Owner {
  id: string;
  email: string;
  password: string;
  updatedAt: string;
}

const OWNERS = `SELECT Person.id, email, password, Credential.updatedAt
  FROM Person JOIN Credential ON userId = Person.id WHERE role = 'owner' AND removedAt IS NULL ORDER BY email`;

/** Prints a link that sets an owner's password and signs them in. It only reads, so the console may be running. */
export async function recover(email?: string): Promise<void> {
  const { data, url } = readSettings();
  const layout = findInstall(data);
  if (!isRoot() && !(layout && existsSync(layout.database))) await rerunAsRoot("to read the console's data");
  if (!layout) throw new Error(`There is no install in ${data}. Set AGENT_GUARD_DATA if it is elsewhere.`);
  if (!existsSync(layout.database)) throw new Error(`Cannot read ${layout.database}. Run this as root.`);
  if (isRoot()) becomeConsole(layout);

  const db = new Database(layout.database, { fileMustExist: true });
  const owner = choose(db.prepare<[], Owner>(OWNERS).all(), email);
  db.close();
  const { link } = makeResetLink(
    url,
    { personId: owner.id, issuer: COMMAND_LINE },
    {
      secret: readFileSync(layout.secret, 'utf8'),
      credential: { password: owner.password, updatedAt: new Date(owner.updatedAt) },
    },
  );
  print(
    `Open this link within a day to set a new password for ${owner.email}. It works once:`,
    `  ${link}`,
    `If you reach the console at another address, put that in place of ${url}.`,
  );
}

/** Even a reader makes SQLite's side files, and the console must be able to write to them. */
function becomeConsole(layout: Layout): void {
  // Loads the native module while it can still be read: the package may sit in a private folder.
  new Database(':memory:').close();
  const { uid, gid } = statSync(layout.console);
  process.setgroups?.([]);
  process.setgid?.(gid);
  process.setuid?.(uid);
}

function choose(owners: Owner[], email?: string): Owner {
  if (owners.length === 0)
    throw new Error('There is no owner yet. Start the console, and open the link that it prints.');
  const [owner, another] = owners.filter((each) => !email || each.email === email.trim().toLowerCase());
  if (owner && !another) return owner;
  const problem = owner ? 'Say which owner' : `No owner has the address ${email}. Use one of these`;
  throw new Error([`${problem}:`, ...owners.map((each) => `  agent-guard recover ${each.email}`)].join('\n'));
}
