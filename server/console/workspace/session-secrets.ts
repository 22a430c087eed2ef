import path from 'node:path';
import type { Person, Session } from '@/prisma/client/client';
import type { GitAccess } from '../../protocol/launch';
import { webAddressOf } from '../../protocol/web-address';
import type { App } from '../app';
import { secretsIn } from '../vault/secrets';
import { openValues } from '../vault/vault';
import { PORTS_PER_SESSION } from './ports';

type Texts = Record<string, string>;

/** Whose work it is: a person's, perhaps on a project, perhaps in one session. */
export interface WorkContext extends Partial<Pick<Session, 'projectId' | 'folder' | 'firstPort'>> {
  personId: string;
  /** For a project that has not been added yet. */
  repository?: string;
}

/** What the account is given to work with, decrypted. */
export interface SessionSecrets {
  git: GitAccess;
  variables: Texts;
  files: Texts;
  secrets: string[];
}

export async function loadSessionSecrets(app: App, work: WorkContext): Promise<SessionSecrets> {
  const { personId, projectId = null } = work;
  const person = await app.db.person.findUniqueOrThrow({ where: { id: personId } });
  const remote = projectId ? await app.db.project.findUnique({ where: { id: projectId, source: 'remote' } }) : null;
  const repository = remote?.repository ?? work.repository;
  const [personal, shared] = [await openValues(app, personId), await openValues(app, projectId)];
  const own = sessionVariables(work);
  const filled = { ...shared, variable: fillIn(shared.variable, own), file: fillIn(shared.file, own) };
  return {
    git: {
      author: gitAuthorOf(person),
      repository,
      token: repository && personal.git_token[webAddressOf(repository).origin],
    },
    variables: { ...filled.variable, ...personal.variable, ...own },
    files: filled.file,
    // A value that is only a session's name or port, such as a database's name, is no secret.
    secrets: secretsIn(personal, shared, filled).filter((secret) => !Object.values(own).includes(secret)),
  };
}

export function gitAuthorOf({ name, email, gitName, gitEmail }: Person): GitAccess['author'] {
  return { name: gitName ?? name, email: gitEmail ?? email };
}

/** The name also suits a database or a container. */
function sessionVariables({ folder, firstPort }: WorkContext): Texts {
  if (!folder || !firstPort) return {};
  return {
    SESSION_NAME: `agent_${path.basename(folder).replaceAll('-', '_')}`,
    PORT: String(firstPort),
    SESSION_PORT_FIRST: String(firstPort),
    SESSION_PORT_LAST: String(firstPort + PORTS_PER_SESSION - 1),
  };
}

/** A file may set a PORT of its own and refer to it, so only the names that start with SESSION_ are filled in. */
function fillIn(texts: Texts, variables: Texts): Texts {
  const fill = (text: string): string =>
    text.replace(/\$\{(SESSION_\w+)\}/g, (whole, name) => variables[name] ?? whole);
  return Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, fill(text)]));
}
