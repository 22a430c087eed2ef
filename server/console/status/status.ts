import { statfs } from 'node:fs/promises';
import type { Context } from '../app';
import { webhookProblems } from '../inbox/webhook/settings';
import { lacksRequiredSandbox, SANDBOX_MISSING } from '../sandbox/settings';
import { NO_ROOT } from '../supervisor';
import type { ConsoleStatus } from './schemas';

const NEARLY_FULL_BYTES = 20 * 1024 * 1024;

export async function readStatus(context: Context): Promise<ConsoleStatus> {
  const { app } = context;
  const { db, supervisor, layout } = app;
  const { bavail, bsize } = await statfs(layout.console);
  const lacksSandbox = await lacksRequiredSandbox(app, db);
  const select = { id: true };
  return {
    problems: [
      ...(supervisor.abilities ? [] : [NO_ROOT]),
      ...(lacksSandbox ? [SANDBOX_MISSING] : []),
      ...(bavail * bsize < NEARLY_FULL_BYTES
        ? [
            'The data disk is full. Running sessions are still guarded, but their activity and requests cannot be stored until you delete a session or free some space.',
          ]
        : []),
      ...(await webhookProblems(context)),
    ],
    canLaunch: supervisor.abilities !== undefined && !lacksSandbox,
    namespaces: supervisor.abilities?.namespaces ?? false,
    checklist: {
      project: (await db.project.findFirst({ select })) !== null,
      session: (await db.session.findFirst({ select, where: { projectId: { not: null } } })) !== null,
      block: (await db.session.findFirst({ select, where: { blockCount: { gt: 0 } } })) !== null,
    },
  };
}
