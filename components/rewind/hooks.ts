import { type UseMutationResult, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import type { CheckpointView, Restored, RestoreRequest } from '@/server/console/changes/schemas';

const route = api.sessions[':id'].checkpoints[':checkpoint'];

export type RestoreTarget = RestoreRequest & { checkpoint: string };

/** What changed after a checkpoint. Up to `until`, that never changes. */
export function useChangesAfter(id: string, checkpoint: string, until?: string): UseQueryResult<CheckpointView> {
  return useQuery({
    queryKey: [...queryKeys.checkpoint, id, checkpoint, until],
    queryFn: () => call(route.$get({ param: { id, checkpoint }, query: { until } })),
    ...(until ? { staleTime: Number.POSITIVE_INFINITY } : { gcTime: 0 }),
  });
}

export function useRestore(id: string): UseMutationResult<Restored, Error, RestoreTarget> {
  const client = useQueryClient();
  return useAction({
    mutationFn: ({ checkpoint, ...json }) => call(route.restore.$post({ param: { id, checkpoint }, json })),
    onSettled: () => client.invalidateQueries({ queryKey: [...queryKeys.changes, id] }),
  });
}
