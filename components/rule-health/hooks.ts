import { keepPreviousData, type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { toast } from '@/components/ui/toast';
import type { ImportReport } from '@/server/console/history/schemas';
import type { HealthView } from '@/server/console/rule-health/schemas';
import type { Dismissal, SuggestionsView } from '@/server/console/suggestions/schemas';

export function useHealth(days: string): UseQueryResult<HealthView> {
  return useQuery({
    queryKey: [...queryKeys.ruleHealth, days],
    queryFn: () => call<HealthView>(api['rule-health'].$get({ query: { days } })),
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
}

/** Asking is what makes the console search again. */
export function useSuggestions(): UseQueryResult<SuggestionsView> {
  return useQuery({
    queryKey: [...queryKeys.history, 'suggestions'],
    queryFn: () => call<SuggestionsView>(api.suggestions.$get()),
    staleTime: 0,
    refetchInterval: ({ state }) => (state.data?.state === 'searching' ? 2000 : 30_000),
  });
}

export function useDismissal(): UseMutationResult<unknown, Error, Dismissal> {
  return useAction({
    mutationFn: (json) => call(api.suggestions.dismissal.$put({ json })),
    onError: (error) => toast.error(error.message),
  });
}

export function useImported(): UseQueryResult<{ calls: number; retentionDays: number }> {
  return useQuery({ queryKey: [...queryKeys.history, 'imported'], queryFn: () => call(api.history.$get()) });
}

export function useDeleteImported(): UseMutationResult<unknown, Error, void> {
  return useAction({ mutationFn: () => call(api.history.$delete()) });
}

/** The browser streams the file from disk. */
export function uploadHistory(file: File, signal: AbortSignal): Promise<ImportReport> {
  return call(api.history.$post({ query: { name: file.name.slice(0, 200) } }, { init: { body: file, signal } }));
}
