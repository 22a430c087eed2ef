// A session with no project is a terminal in its person's real home.
import { randomUUID } from 'node:crypto';
import { GUARDED_SHELL } from '@/common/agents/shell';
import { AGENTS, findAgent } from '@/guard/agents';
import { invalid } from '../../errors';
import { newSecret } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { withSessionLock } from '../sessions/lock';
import { admitRun, checkCanStart, startRun } from '../sessions/start';

/** In it the CLI runs its own login. */
export async function openSignInTerminal(context: Context, agent: string): Promise<{ id: string }> {
  authorize(context.actor, 'account.manage');
  const adapter = findAgent(agent);
  if (!adapter) throw invalid({ path: 'agent', message: `Must be one of ${Object.keys(AGENTS).join(', ')}` });
  return openTerminal(context, agent, `Sign in to ${adapter.name}`);
}

export async function openHomeShell(context: Context): Promise<{ id: string }> {
  authorize(context.actor, 'account.manage');
  return openTerminal(context, GUARDED_SHELL.id, 'Home shell');
}

/** One that is still open is used again. */
function openTerminal({ app, actor }: Context, agent: string, name: string): Promise<{ id: string }> {
  checkCanStart(app, agent);
  const terminals = { personId: actor.id, projectId: null, agent };
  const id = randomUUID();
  const secret = newSecret();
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
