import { can } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { audit } from '../audit/write';
import type { Tx } from '../database/client';
import { NO_ROOT } from '../supervisor';
import type { SandboxSettings } from './schemas';

export const SANDBOX_MISSING =
  'No session can start: an owner requires the sandbox, and this machine cannot give one. See Settings → Sandbox.';

export async function readSandboxSettings({ app, actor }: Context): Promise<SandboxSettings> {
  const { abilities } = app.supervisor;
  const fault = abilities ? abilities.namespacesFault : NO_ROOT;
  return {
    available: abilities?.namespaces ?? false,
    fault: (can(actor, 'insights.read') && fault) || null,
    required: await isRequired(app.db),
  };
}

export async function requireSandbox({ app, actor }: Context, required: boolean): Promise<void> {
  authorize(actor, 'sandbox.require');
  await app.db.$transaction(async (tx) => {
    if (required === (await isRequired(tx))) return;
    await (required ? tx.sandboxRequirement.create({ data: {} }) : tx.sandboxRequirement.deleteMany());
    const summary = required ? 'Required the sandbox' : 'Allowed sessions without a sandbox';
    await audit(tx, { actor, action: 'sandbox.changed', summary, details: { required } });
  });
  app.live.publish([queryKeys.sandbox, queryKeys.status]);
}

export async function lacksRequiredSandbox({ supervisor }: App, db: Tx): Promise<boolean> {
  return !supervisor.abilities?.namespaces && (await isRequired(db));
}

export async function refuseWithoutRequiredSandbox(app: App, db: Tx): Promise<void> {
  if (await lacksRequiredSandbox(app, db)) throw new Refusal('conflict', SANDBOX_MISSING);
}

async function isRequired(db: Tx): Promise<boolean> {
  return (await db.sandboxRequirement.count()) > 0;
}
