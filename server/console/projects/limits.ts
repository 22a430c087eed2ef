import { queryKeys } from '@/common/query-keys';
import { LIMIT_NAMES, limitsAsText } from '@/common/session-limits';
import type { Project } from '@/prisma/client/client';
import { invalid } from '../../errors';
import type { SessionLimits } from '../../protocol/limits';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { refuseIfStale } from '../http/stale';
import { findProject } from './projects';
import type { LimitsChange } from './schemas';

/** Only those that the project has set. */
export function chosenLimits(project: Project): Partial<SessionLimits> {
  return Object.fromEntries(LIMIT_NAMES.flatMap((name) => (project[name] === null ? [] : [[name, project[name]]])));
}

export async function setLimits(
  { app, actor }: Context,
  id: string,
  { replaces, ...limits }: LimitsChange,
): Promise<void> {
  authorize(actor, 'projects.manage');
  const { processesPerAccount } = app.settings;
  if (limits.processes && limits.processes > processesPerAccount) {
    const message = `At most ${processesPerAccount}, the limit of a whole account (AGENT_GUARD_MAX_PROCESSES)`;
    throw invalid({ path: 'processes', message });
  }
  await app.db.$transaction(async (tx) => {
    const project = await findProject(tx, id);
    refuseIfStale(limitsAsText(project), limitsAsText(limits), replaces && limitsAsText(replaces));
    await tx.project.update({ where: { id }, data: limits });
    await audit(tx, {
      actor,
      action: 'project.changed',
      summary: `Changed the limits of ${project.name}`,
      details: { id, ...limits },
    });
  });
  app.live.publish([queryKeys.projects]);
}
