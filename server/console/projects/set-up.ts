import * as z from 'zod';
import { queryKeys } from '@/common/query-keys';
import { defaultLimits } from '../../sandbox/limits/defaults';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { parseInput } from '../http/input';
import { refuseIfStale } from '../http/stale';
import { variableNameSchema } from '../vault/schemas';
import { listValues } from '../vault/values';
import { changeValue, type ValueChange } from '../vault/vault';
import { leaveOutOf } from './leave-out';
import { findProject } from './projects';
import { filePathSchema, type ProjectSetUp, type ProjectValueKind, type SetUpCommandChange } from './schemas';
import { servicesOf } from './services';

export async function readSetUp({ app, actor }: Context, id: string): Promise<ProjectSetUp> {
  authorize(actor, 'projects.manage');
  const project = await findProject(app.db, id);
  return {
    command: project.setUpCommand ?? '',
    leaveOut: leaveOutOf(project),
    services: servicesOf(project),
    limits: { memoryMb: project.memoryMb, diskMb: project.diskMb, processes: project.processes },
    defaultLimits: defaultLimits(app.settings),
    variables: await listValues(app, id, 'variable'),
    files: await listValues(app, id, 'file'),
  };
}

export async function setSetUpCommand(
  { app, actor }: Context,
  id: string,
  { command, replaces }: SetUpCommandChange,
): Promise<void> {
  authorize(actor, 'projects.manage');
  await app.db.$transaction(async (tx) => {
    const { name, setUpCommand } = await findProject(tx, id);
    refuseIfStale({ command: setUpCommand ?? '' }, { command }, replaces);
    await tx.project.update({ where: { id }, data: { setUpCommand: command || null } });
    await audit(tx, {
      actor,
      action: 'project.changed',
      summary: `Changed the set-up command of ${name}`,
      details: { id },
    });
  });
  app.live.publish([queryKeys.projects]);
}

export interface ProjectValue {
  id: string;
  kind: ProjectValueKind;
  name: string;
}

export async function changeProjectValue(
  context: Context,
  { id, kind, name }: ProjectValue,
  change: ValueChange,
): Promise<void> {
  authorize(context.actor, 'projects.manage');
  if (change.type === 'store')
    parseInput(z.object({ name: kind === 'file' ? filePathSchema : variableNameSchema }), { name });
  await changeValue(context, { ownerId: id, kind, name }, change, (tx) => nameOf(tx, id));
  context.app.live.publish([queryKeys.projects]);
}

async function nameOf(tx: Tx, id: string): Promise<string> {
  return `the project ${(await findProject(tx, id)).name}`;
}
