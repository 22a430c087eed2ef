import { findManifest } from '@/common/agents';
import type { Session } from '@/prisma/client/client';
import { newStandIn } from '../../gateway/stand-ins';
import type { ModelAccess } from '../../protocol/models';
import type { App } from '../app';
import { runAccountJob } from '../workspace/account-jobs';
import type { SessionSecrets } from '../workspace/session-secrets';

/** Makes a run's stand-ins. It notes on the session whose key the agent itself will use, if any. */
export async function grantModelAccess(
  app: App,
  session: Session,
  { modelRoutes, variables }: SessionSecrets,
): Promise<ModelAccess> {
  const routes = { ...modelRoutes };
  const cli = findManifest(session.agent)?.cli;
  // A CLI prefers a key to a login, so the team's key would take the place of the person's own subscription.
  if (cli && routes[cli.provider]?.keyOwner === 'team') {
    const hasLogin = (await runAccountJob(app, session, 'signedIn', {}))[session.agent];
    if (hasLogin) delete routes[cli.provider];
  }
  const names = Object.values(routes).flatMap(({ keys }) => Object.keys(keys));
  // Some programs check how a key starts.
  const standIns = Object.fromEntries(names.map((name) => [name, newStandIn('sk-')]));
  const usesCloud = cli?.cloudSwitches.some((name) => /^(1|true)$/i.test(variables[name] ?? ''));
  const keyOwner = (cli && !usesCloud && routes[cli.provider]?.keyOwner) || null;
  await app.db.session.update({ where: { id: session.id }, data: { keyOwner }, select: { id: true } });
  return { routes, standIns };
}
