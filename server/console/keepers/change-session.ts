import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import type { App } from '../app';
import { Batch } from './batch';

/** Changes a session in one transaction, then tells the pages that show it. */
export async function changeSession<Result>(
  app: App,
  sessionId: string,
  change: (batch: Batch) => Promise<Result>,
): Promise<Result> {
  const [batch, result] = await app.db.$transaction(async (tx) => {
    const session = await tx.session.findUnique({ where: { id: sessionId } });
    if (!session) throw new Refusal('not_found', 'There is no such session.');
    const batch = new Batch(tx, session);
    const result = await change(batch);
    await batch.write();
    return [batch, result] as const;
  });
  app.live.publish([...batch.updates, queryKeys.sessions, queryKeys.session(sessionId)], batch.session.personId);
  app.live.publish(batch.updates);
  return result;
}
