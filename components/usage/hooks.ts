import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import type { Budgets, ModelPrice, ReportQuery, UsageReport } from '@/server/console/usage/schemas';

/** The console does not announce spending, which goes on all the time. */
const refetchInterval = 10_000;

export function useReport(query: ReportQuery): UseQueryResult<UsageReport> {
  return useQuery({
    queryKey: [...queryKeys.usage, 'report', query],
    queryFn: () => call(api.usage.report.$get({ query })),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
}

export function useBudgets(): UseQueryResult<Budgets> {
  return useQuery({
    queryKey: [...queryKeys.usage, 'budgets'],
    queryFn: () => call(api.budgets.$get()),
    refetchInterval,
  });
}

export function usePrices(): UseQueryResult<ModelPrice[]> {
  return useQuery({
    queryKey: [...queryKeys.usage, 'prices'],
    queryFn: async () => (await call(api.prices.$get())).items,
  });
}
