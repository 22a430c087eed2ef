import { randomUUID } from 'node:crypto';
import type { BacktestReport } from '@/common/analytics';
import { RECENT_CALLS } from '@/common/limits';
import { queryKeys } from '@/common/query-keys';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { App, Context } from '../app';
import { sourceOf, startJob } from '../history/start-job';
import { withDraft } from '../policy/drafts';
import { currentPolicy } from '../policy/revisions';
import type { BacktestInput, BacktestState, BacktestView } from './schemas';

export interface BacktestRun {
  view: BacktestView;
  cancel(): void;
}

/** Takes the place of this person's last backtest. */
export async function startBacktest({ app, actor }: Context, input: BacktestInput): Promise<BacktestView> {
  authorize(actor, 'insights.read');
  const saved = await currentPolicy(app.db);
  const draft = withDraft(saved, input);
  const id = randomUUID();
  const update = (state: BacktestState): void => {
    if (run.view.state !== 'running') return;
    run.view = { id, ...state };
    app.live.publish([queryKeys.backtest(id)], actor.id);
  };
  const source = sourceOf(app, input.all ? undefined : RECENT_CALLS);
  const { child, result } = startJob('backtest', { source, saved, draft }, (progress) =>
    update({ state: 'running', ...progress }),
  );
  const run: BacktestRun = {
    view: { id, state: 'running', done: 0, total: 0 },
    cancel() {
      update({ state: 'cancelled' });
      child.kill();
    },
  };
  app.backtests.get(actor.id)?.cancel();
  app.backtests.set(actor.id, run);
  result
    .then(async (report) => update({ state: 'done', report, sessionNames: await sessionNames(app, report) }))
    .catch((error: unknown) => {
      if (run.view.state === 'running') app.log.error({ err: error }, 'backtest failed');
      update({ state: 'failed' });
    });
  return run.view;
}

export function findBacktest({ app, actor }: Context, id: string): BacktestRun {
  authorize(actor, 'insights.read');
  const run = app.backtests.get(actor.id);
  if (run?.view.id !== id) throw new Refusal('not_found', 'That backtest is gone. Run it again.');
  return run;
}

async function sessionNames({ db }: App, { changes, rules }: BacktestReport): Promise<Record<string, string>> {
  const samples = [...Object.values(changes), ...rules].flatMap((group) => group.samples);
  const where = { id: { in: [...new Set(samples.map(({ session }) => session))] } };
  const sessions = await db.session.findMany({ where, select: { id: true, name: true } });
  return Object.fromEntries(sessions.map(({ id, name }) => [id, name]));
}
