import { randomUUID } from 'node:crypto';
import { AGENTS, findAgent } from '@/guard/agents';
import { invalid } from '../../errors';
import { installedVersion } from '../../protocol/installed-agents';
import { newSecret } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Page } from '../http/schemas';
import { withSessionLock } from '../sessions/lock';
import { admitRun, checkCanStart, startRun } from '../sessions/start';
import type { AgentSignIn } from './schemas';
import { signedInTo } from './signed-in';

/** With a project, a key among its variables counts too. */
export async function listSignIns({ app, actor }: Context, projectId?: string): Promise<Page<AgentSignIn>> {
  const project = projectId ? await app.db.project.findUnique({ where: { id: projectId } }) : null;
  const work = { personId: actor.id, projectId: project?.id };
  const signedIn = app.supervisor.abilities ? await signedInTo(app, work) : {};
  const items = Object.values(AGENTS).map(({ id, name, cli }) => ({
    id,
    name,
    installed: installedVersion(app.layout, id) !== undefined,
    signedIn: signedIn[id] ?? false,
    variables: cli.variables,
  }));
  return { items, next: null };
}

/** A session with no project, in which the CLI runs its own login. One that is still open is used again. */
export async function openSignInTerminal({ app, actor }: Context, agent: string): Promise<{ id: string }> {
  authorize(actor, 'account.manage');
  const adapter = findAgent(agent);
  if (!adapter) throw invalid({ path: 'agent', message: `Must be one of ${Object.keys(AGENTS).join(', ')}` });
  checkCanStart(app, agent);
  const terminals = { personId: actor.id, projectId: null, agent };
  const id = randomUUID();
  const secret = newSecret();
  const name = `Sign in to ${adapter.name}`;
  return withSessionLock(id, async () => {
    const open = await app.db.$transaction(async (tx) => {
      const running = await tx.session.findFirst({ where: { ...terminals, endedAt: null }, select: { id: true } });
      if (running) return running;
      // Earlier terminals go, unless an agent worked in them.
      await tx.session.deleteMany({
        where: { ...terminals, deletedAt: null, events: { none: { type: 'tool_call' } } },
      });
      const run = await admitRun(app, tx, { ...terminals, readOnlyDb: false }, secret);
      await tx.session.create({
        data: { ...terminals, ...run, id, name, permissionMode: 'manual', branch: '', folder: 'work/sign-in' },
      });
      await audit(tx, { actor, action: 'session.launched', sessionId: id, summary: `Opened a terminal: ${name}` });
    });
    if (!open) await startRun(app, id, { secret });
    return open ?? { id };
  });
}
