import { useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import type { BacktestInput, BacktestView } from '@/server/console/backtests/schemas';

/** Progress is pushed. Asking as well notices a console that has restarted. */
const POLL_MS = 2000;

interface BacktestRun {
  view?: BacktestView;
  error: Error | null;
  isRunning: boolean;
  /** Whether it covers every recorded call. */
  all: boolean;
  start(input: BacktestInput): void;
  cancel(): void;
}

function cancelBacktest(id: string): void {
  // It may be over already, or have given way to a newer one.
  call(api.backtests[':id'].cancel.$post({ param: { id } })).catch(() => {});
}

/** One backtest at a time. It is cancelled when the component goes. */
export function useBacktest(): BacktestRun {
  const started = useAction({
    mutationFn: (json: BacktestInput) => call<BacktestView>(api.backtests.$post({ json })),
  });
  const id = started.data?.id ?? '';
  const { data: view, error } = useQuery({
    queryKey: queryKeys.backtest(id),
    queryFn: () => call<BacktestView>(api.backtests[':id'].$get({ param: { id } })),
    enabled: (query) => id !== '' && (query.state.data?.state ?? 'running') === 'running',
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  useEffect(() => (id ? () => cancelBacktest(id) : undefined), [id]);
  return {
    view,
    error: started.error ?? error,
    isRunning: started.isPending || (id !== '' && !error && (view?.state ?? 'running') === 'running'),
    all: started.variables?.all === true,
    start: started.mutate,
    cancel: () => cancelBacktest(id),
  };
}
