import { setTimeout } from 'node:timers/promises';
import { DAY_MS } from '@/common/analytics';
import { queryKeys } from '@/common/query-keys';
import type { App } from './app';
import { isDiskFull, topUpReserve } from './database/reserve';
import { announce, PACE_MS } from './inbox/webhook/sender';
import { expire } from './retention/retention';
import { rollUp, rollUpMark } from './rule-health/roll-up';

/** All that the console does by the clock, but for watching keepers. */
export function startPeriodicTasks(app: App): void {
  const repeat = async (pauseMs: number, failure: string, task: () => Promise<void>): Promise<never> => {
    for (;;) {
      // They all write, and the database's reserve is not for them.
      if (!isDiskFull(app.layout.database)) await task().catch((err: unknown) => app.log.error({ err }, failure));
      await setTimeout(pauseMs);
    }
  };
  void repeat(60_000, 'no room could be reserved for signing in on a full disk', () =>
    topUpReserve(app.layout.database),
  );
  void repeat(PACE_MS, 'the webhook could not be served', () => announce(app));
  let published = '';
  void repeat(3000, 'rule statistics could not be rolled up', async () => {
    await rollUp(app.db);
    const mark = await rollUpMark(app.db);
    if (mark !== published) app.live.publish([queryKeys.ruleHealth, queryKeys.audit]);
    published = mark;
  });
  void repeat(3600_000, 'old Activity could not be deleted', () =>
    expire(app.db, new Date(Date.now() - app.settings.retentionDays * DAY_MS)),
  );
}
