import { findManifest, MANIFESTS } from '@/common/agents';
import type { PermissionMode } from '@/guard/agents/adapter';
import { messageOf } from '@/guard/errors';
import type { Project, Session } from '@/prisma/client/client';
import { invalid, Refusal } from '../../errors';
import { installedVersion } from '../../protocol/installed-agents';
import type { Launch } from '../../protocol/launch';
import { sha256 } from '../../secrets';
import { authorize } from '../access/authorize';
import type { App } from '../app';
import type { Tx } from '../database/client';
import { changeSession } from '../keepers/change-session';
import { MISSED_ROUNDS_ALLOWED } from '../keepers/watchdog';
import { freezePolicy } from '../policy/freeze';
import { leaveOutOf } from '../projects/leave-out';
import { chosenLimits } from '../projects/limits';
import { servicesOf } from '../projects/services';
import { refuseWithoutRequiredSandbox } from '../sandbox/settings';
import { NO_ROOT } from '../supervisor';
import { budgetStateOf } from '../usage/budget-state';
import { seal, unseal } from '../vault/seal';
import { textsOf } from '../vault/secrets';
import { allotPorts } from '../workspace/ports';
import { loadSessionSecrets } from '../workspace/session-secrets';
import { finishNow } from './finish';
import { grantModelAccess } from './model-access';

export interface Run {
  secret: string;
  prompt?: string;
  shellOnly?: boolean;
}

/** Refuses, before anything is stored, a launch that could not work. */
export function checkCanStart({ supervisor, layout }: App, agent: string): void {
  const manifest = findManifest(agent);
  if (!manifest)
    throw invalid({ path: 'agent', message: `Must be one of ${MANIFESTS.map(({ id }) => id).join(', ')}` });
  if (!supervisor.abilities) throw new Refusal('unavailable', NO_ROOT);
  if (manifest.cli && !installedVersion(layout, agent)) {
    throw invalid({
      path: 'agent',
      message: `${manifest.name} is not installed. An owner can install it in Settings → Agents`,
    });
  }
}

/** Counts the run against the person's limit, and freezes the policy for it. Returns the session's fields. */
export async function admitRun(
  app: App,
  tx: Tx,
  who: Pick<Session, 'personId' | 'projectId' | 'readOnlyDb'> & { firstPort?: number | null; dryRun?: boolean },
  secret: string,
): Promise<Pick<Session, 'revision' | 'snapshotHash' | 'keeperSecretHash' | 'firstPort'>> {
  await refuseWithoutRequiredSandbox(app, tx);
  const limit = app.settings.sessionsPerPerson;
  if ((await tx.session.count({ where: { personId: who.personId, endedAt: null } })) >= limit) {
    throw new Refusal(
      'rate_limited',
      `One person can run ${limit} sessions at once (AGENT_GUARD_MAX_SESSIONS). Stop one first.`,
    );
  }
  const person = await tx.person.findUnique({ where: { id: who.personId, removedAt: null } });
  if (!person) throw new Refusal('forbidden', "This session's person has been removed.");
  // They may have been demoted since their request was let in.
  if (who.dryRun) authorize({ ...person, via: 'browser' }, 'sessions.launchDryRun');
  const snapshot = await freezePolicy(tx, who);
  const content = `${JSON.stringify(snapshot, null, 2)}\n`;
  const hash = sha256(content);
  await tx.snapshot.upsert({ where: { hash }, create: { hash, content }, update: {}, select: { hash: true } });
  const firstPort = await allotPorts(app, tx, who.firstPort);
  return { firstPort, revision: snapshot.revision, snapshotHash: hash, keeperSecretHash: sha256(secret) };
}

/** Starts the keeper of a stored session. The caller holds its turn. A failure is the session's ending, and is thrown too. */
export async function startRun(app: App, sessionId: string, run: Run): Promise<void> {
  const { db, supervisor, keepers } = app;
  keepers.roundsLeft.set(sessionId, MISSED_ROUNDS_ALLOWED.silent);
  try {
    const { project, snapshot, ...session } = await db.session.findUniqueOrThrow({
      where: { id: sessionId },
      include: { project: true, snapshot: true },
    });
    const prompt = await promptFor(app, session, run.prompt);
    if (project?.source === 'local' && project.repository && !session.baseCommit) {
      await supervisor
        .run('bundleRepository', { projectId: project.id, folder: project.repository })
        .catch((error: Refusal) => {
          // A folder that has since gone leaves the commits last taken from it.
          if (error.code !== 'not_found') throw error;
        });
    }
    const launch = await describeLaunch(app, session, project, snapshot.content, { ...run, prompt });
    const started = await supervisor.run('startKeeper', { personId: session.personId, launch });
    await changeSession(app, sessionId, async (batch) => batch.set(started));
    keepers.roundsLeft.set(sessionId, MISSED_ROUNDS_ALLOWED.silent);
  } catch (error) {
    await finishNow(app, sessionId, { state: 'failed', reason: messageOf(error) });
    throw error;
  }
}

/** A prompt is kept until an agent has received it, so a Resume after a failed start does not lose it. */
async function promptFor(
  { db, secret }: App,
  { id, unsentPrompt }: Session,
  prompt?: string,
): Promise<string | undefined> {
  const place = [id, 'prompt'];
  if (!prompt) return unsentPrompt ? unseal(secret, place, unsentPrompt) : undefined;
  await db.session.update({ where: { id }, data: { unsentPrompt: seal(secret, place, prompt) }, select: { id: true } });
  return prompt;
}

async function describeLaunch(
  app: App,
  session: Session,
  project: Project | null,
  snapshot: string,
  { secret, prompt, shellOnly }: Run,
): Promise<Launch> {
  const { id: sessionId, agent, dryRun, folder, branch } = session;
  const stored = await loadSessionSecrets(app, session);
  const { git, files, variables, secrets } = stored;
  const models = project ? await grantModelAccess(app, session, stored) : undefined;
  return {
    ...{ sessionId, secret, agent, snapshot, dryRun, folder, prompt, shellOnly },
    secrets: textsOf(secrets),
    permissionMode: session.permissionMode as PermissionMode,
    model: session.model ?? undefined,
    resume: session.conversationId ?? undefined,
    limits: project ? chosenLimits(project) : undefined,
    // A CLI that finds a key would not sign in.
    variables: project ? { ...variables, ...models?.standIns } : {},
    models,
    budgets: await budgetStateOf(app.db, session),
    checkout: project
      ? {
          ...{ git, files, branch, secrets },
          baseCommit: session.baseCommit ?? undefined,
          projectId: project.id,
          source: project.source,
          baseBranch: session.baseBranch ?? undefined,
          setUpCommand: project.setUpCommand ?? undefined,
          leaveOut: leaveOutOf(project),
          services: servicesOf(project),
        }
      : undefined,
  };
}
