import { REBUILDABLE_FOLDERS } from '@/common/checkpoints';
import { queryKeys } from '@/common/query-keys';
import type { Project } from '@/prisma/client/client';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import { refuseIfStale } from '../http/stale';
import { findProject } from './projects';
import type { LeaveOutChange } from './schemas';

/** The folders that the project's checkpoints leave out. */
export function leaveOutOf({ leaveOut }: Pick<Project, 'leaveOut'>): string[] {
  return leaveOut === null ? REBUILDABLE_FOLDERS : leaveOut.split('\n').filter(Boolean);
}

export async function setLeaveOut(
  { app, actor }: Context,
  id: string,
  { folders, replaces }: LeaveOutChange,
): Promise<void> {
  authorize(actor, 'projects.manage');
  await app.db.$transaction(async (tx) => {
    const project = await findProject(tx, id);
    const text = folders.join('\n');
    refuseIfStale({ folders: leaveOutOf(project).join('\n') }, { folders: text }, replaces);
    // Left as it came, the list follows later versions.
    await tx.project.update({
      where: { id },
      data: { leaveOut: text === REBUILDABLE_FOLDERS.join('\n') ? null : text },
    });
    await audit(tx, {
      actor,
      action: 'project.changed',
      summary: `Changed what the checkpoints of ${project.name} leave out`,
      details: { id, folders },
    });
  });
  app.live.publish([queryKeys.projects]);
}
