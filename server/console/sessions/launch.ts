import { randomUUID } from 'node:crypto';
import { queryKeys } from '@/common/query-keys';
import { preview } from '@/guard/audit/redact';
import { invalid } from '../../errors';
import { newSecret } from '../../secrets';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { secretsOf } from '../vault/secrets';
import { withSessionLock } from './lock';
import type { NewSession } from './schemas';
import { admitRun, checkCanStart, startRun } from './start';

const NAME_LENGTH = 60;

export async function launchSession({ app, actor }: Context, input: NewSession): Promise<{ id: string }> {
  const { prompt, name: givenName, ...options } = input;
  const { projectId, agent, dryRun, readOnlyDb } = options;
  if (dryRun) authorize(actor, 'sessions.launchDryRun');
  checkCanStart(app, agent);
  const id = randomUUID();
  const secret = newSecret();
  const storedValues = await secretsOf(app, actor.id, projectId);

  await withSessionLock(id, async () => {
    await app.db.$transaction(async (tx) => {
      const project = await tx.project.findUnique({ where: { id: projectId } });
      if (!project) throw invalid({ path: 'projectId', message: 'There is no such project' });
      const run = await admitRun(app, tx, { personId: actor.id, projectId, readOnlyDb, dryRun }, secret);
      const title = preview(givenName ?? prompt?.trim() ?? '', NAME_LENGTH, storedValues)
        .split('\n')[0]
        ?.trim();
      const name = title || `${project.name} ${id.slice(0, 4)}`;
      const suffix = id.slice(0, 6);
      await tx.session.create({
        data: {
          ...options,
          ...run,
          id,
          name,
          personId: actor.id,
          branch: `agent/${slugOf(title || project.name)}-${suffix}`,
          folder: `work/${slugOf(project.name)}-${suffix}`,
          events: {
            create: {
              type: 'session_started',
              at: new Date(),
              data: { revision: run.revision, resumed: false, by: actor.name },
            },
          },
        },
        select: { id: true },
      });
      const summary = `Launched ${name}${dryRun ? ' as a dry run' : ''}`;
      await audit(tx, {
        actor,
        action: 'session.launched',
        sessionId: id,
        summary,
        details: { ...options, revision: run.revision },
      });
    });
    app.live.publish([queryKeys.status, queryKeys.projects]);
    await startRun(app, id, { secret, prompt: prompt?.trim() ? prompt : undefined });
  });
  return { id };
}

function slugOf(name: string): string {
  const words = name
    .normalize('NFKD')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['session'];
  return words.join('-').slice(0, 32).replace(/-$/, '');
}
