'use client';

import { History } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import { RECENT_CALLS } from '@/common/limits';
import { counted } from '@/common/text';
import { Button } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import type { BacktestInput } from '@/server/console/backtests/schemas';
import { useBacktest } from './hooks';
import { Report } from './report';

interface BacktestProps {
  /** Give the component a new `key` when this changes. */
  draft: BacktestInput;
  /** It starts by itself after this long. */
  startsAfterMs?: number;
}

/** What a draft would have done to the calls on record. */
export function Backtest({ draft, startsAfterMs }: BacktestProps): ReactNode {
  const { view, error, isRunning, all, start, cancel } = useBacktest();
  const begin = useEffectEvent(() => !isRunning && !view && start(draft));
  useEffect(() => {
    if (startsAfterMs === undefined) return;
    const timer = setTimeout(begin, startsAfterMs);
    return () => clearTimeout(timer);
  }, [startsAfterMs]);
  const report = view?.state === 'done' ? view.report : undefined;
  const mayBeMore = report && !all && report.calls >= RECENT_CALLS;

  let status = 'See what this would have done to the calls on record.';
  if (report) status = `${counted(report.calls, 'recorded call')} in ${counted(report.sessions, 'session')}.`;
  if (view?.state === 'cancelled') status = 'Cancelled.';
  if (isRunning) status = 'Judging the calls on record…';
  return (
    <section aria-label="Backtest" className="flex flex-col gap-3 rounded-lg border bg-surface p-3">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-40">
          <h3 className="font-medium">Backtest</h3>
          <p role="status" className="text-muted text-xs">
            {status}
          </p>
        </div>
        {isRunning && (
          <Button size="sm" disabled={!view} onClick={cancel}>
            Stop
          </Button>
        )}
        {mayBeMore && (
          <Button size="sm" onClick={() => start({ ...draft, all: true })}>
            Include older calls
          </Button>
        )}
        {!isRunning && !report && (
          <Button size="sm" icon={History} onClick={() => start(draft)}>
            Run backtest
          </Button>
        )}
      </div>
      {isRunning && <Progress {...(view?.state === 'running' && view)} />}
      <ErrorCallout error={error} />
      {view?.state === 'failed' && (
        <Callout tone="danger">The backtest did not finish. The console’s log has the details.</Callout>
      )}
      {view?.state === 'done' && <Report {...view} />}
    </section>
  );
}

function Progress({ done = 0, total = 0 }: { done?: number; total?: number }): ReactNode {
  return (
    <progress
      aria-label="Calls judged"
      value={done}
      max={total || 1}
      className="h-1.5 w-full overflow-hidden rounded-full bg-subtle [&::-moz-progress-bar]:bg-accent-solid [&::-webkit-progress-bar]:bg-subtle [&::-webkit-progress-value]:bg-accent-solid"
    />
  );
}
