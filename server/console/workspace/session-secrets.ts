import path from 'node:path';
import { findManifest } from '@/common/agents';
import { queryKeys } from '@/common/query-keys';
import type { Person, Prisma, Session } from '@/prisma/client/client';
import type { StoredSecret } from '../../protocol/account-jobs';
import type { GitAccess } from '../../protocol/launch';
import type { ModelRoutes } from '../../protocol/models';
import { webAddressOf } from '../../protocol/web-address';
import type { App } from '../app';
import { type StoredKind, TEAM } from '../vault/schemas';
import { storedSecretsOf, textsOf } from '../vault/secrets';
import { type OpenValue, openValues } from '../vault/values';
import { modelRoutes, withoutModelKeys } from './model-routes';
import { PORTS_PER_SESSION } from './ports';

type Texts = Record<string, string>;

/** Whose work it is: a person's, perhaps on a project, perhaps in one session. */
export interface WorkContext extends Partial<Pick<Session, 'projectId' | 'folder' | 'firstPort' | 'snapshotHash'>> {
  personId: string;
  /** For a project that has not been added yet. */
  repository?: string;
}

/** What the account is given to work with, decrypted. */
export interface SessionSecrets {
  git: GitAccess;
  /** Without model keys, which only a keeper is given. */
  variables: Texts;
  modelRoutes: ModelRoutes;
  files: Texts;
  secrets: StoredSecret[];
}

export async function loadSessionSecrets(app: App, work: WorkContext): Promise<SessionSecrets> {
  const { personId, projectId = null } = work;
  const person = await app.db.person.findUniqueOrThrow({ where: { id: personId } });
  const remote = projectId ? await app.db.project.findUnique({ where: { id: projectId, source: 'remote' } }) : null;
  const repository = remote?.repository ?? work.repository;
  const [personal, shared] = [await openValues(app, personId), await openValues(app, projectId)];
  const own = sessionVariables(work);
  const filled = shared.map((stored) => ({ ...stored, value: fillIn(stored.value, own) }));
  const [ofPerson, ofProject] = [byName(personal, 'variable'), byName(filled, 'variable')];
  const team = byName(await openValues(app, TEAM), 'variable');
  const routes = modelRoutes({ person: ofPerson, project: ofProject, team });
  return {
    git: {
      author: gitAuthorOf(person),
      repository,
      token: repository && byName(personal, 'git_token')[webAddressOf(repository).origin],
    },
    variables: withoutModelKeys({ ...ofProject, ...ofPerson, ...own }, routes),
    modelRoutes: routes,
    files: byName(filled, 'file'),
    secrets: await secretsFor(app, work),
  };
}

/** Tells running sessions what to mask, and which keys to use, from now on. A failure leaves them as they are. */
export async function refreshSecrets(app: App, where: Prisma.SessionWhereInput): Promise<void> {
  const log = (err: unknown): void => app.log.error({ err }, 'a running session could not be told of a changed secret');
  const sessions = await app.db.session.findMany({ where: { ...where, endedAt: null } }).catch(log);
  for (const session of sessions ?? []) await sendSecrets(app, session).catch(log);
}

async function sendSecrets(app: App, session: Session): Promise<void> {
  const { git, files, secrets, modelRoutes } = await loadSessionSecrets(app, session);
  const keeper = app.keepers.get(session.id);
  keeper?.send({ type: 'secrets', secrets: textsOf(secrets) });
  keeper?.send({ type: 'model_routes', routes: modelRoutes });
  keeper?.send({ type: 'git_access', token: git.token, secrets, files: Object.keys(files) });

  // An agent that started on a login stays on it.
  const provider = session.keyOwner && findManifest(session.agent)?.cli?.provider;
  const keyOwner = provider && modelRoutes[provider]?.keyOwner;
  if (!keyOwner || keyOwner === session.keyOwner) return;
  await app.db.session.update({ where: { id: session.id }, data: { keyOwner }, select: { id: true } });
  app.live.publish([queryKeys.session(session.id)], session.personId);
}

async function secretsFor(app: App, work: WorkContext): Promise<StoredSecret[]> {
  const own = sessionVariables(work);
  const stored = await storedSecretsOf(app, work.personId, work.projectId ?? null);
  const filled = stored
    .filter(({ text }) => fillIn(text, own) !== text)
    .map((secret) => ({ ...secret, text: fillIn(secret.text, own) }));
  // A value that is only a session's name or port, such as a database's name, is no secret.
  return [...stored, ...filled].filter(({ text }) => !Object.values(own).includes(text));
}

function byName(values: OpenValue[], kind: StoredKind): Texts {
  return Object.fromEntries(values.filter((stored) => stored.kind === kind).map(({ name, value }) => [name, value]));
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
function fillIn(text: string, variables: Texts): string {
  return text.replace(/\$\{(SESSION_\w+)\}/g, (whole, name) => variables[name] ?? whole);
}
