import { queryKeys } from '@/common/query-keys';
import type { Project } from '@/prisma/client/client';
import { invalid } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { refuseIfStale } from '../http/stale';
import { findProject } from './projects';
import type { ServicesChange } from './schemas';

/** The ports of this machine's loopback that appear on that of each of the project's sessions. */
export function servicesOf({ services }: Pick<Project, 'services'>): number[] {
  return services?.split(', ').map(Number) ?? [];
}

export async function setServices({ app, actor }: Context, id: string, change: ServicesChange): Promise<void> {
  authorize(actor, 'projects.manage');
  const ports = [...new Set(change.ports)].sort((a, b) => a - b);
  const { port: consolePort } = app.settings;
  if (ports.includes(consolePort))
    throw invalid({ path: 'ports', message: `Port ${consolePort} is the console's, which no session may reach` });
  await app.db.$transaction(async (tx) => {
    const project = await findProject(tx, id);
    const text = ports.join(', ');
    refuseIfStale({ ports: project.services ?? '' }, { ports: text }, change.replaces);
    await tx.project.update({ where: { id }, data: { services: text || null } });
    await audit(tx, {
      actor,
      action: 'project.changed',
      summary: `Changed the services that the sessions of ${project.name} can reach`,
      details: { id, ports },
    });
  });
  app.live.publish([queryKeys.projects]);
}
