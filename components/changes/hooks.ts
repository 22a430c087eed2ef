import { type UseMutationResult, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { download } from '@/components/browser/download';
import type { ChangesView } from '@/server/console/changes/schemas';
import type { SessionView, UnsavedWork } from '@/server/console/sessions/schemas';

const one = api.sessions[':id'];
/** Reading the changes runs git as the account, so it does not follow every event of the session. */
const WHILE_WORKING_MS = 10_000;

export function useChanges({ id, state }: SessionView): UseQueryResult<ChangesView> {
  return useQuery({
    queryKey: [...queryKeys.changes, id, state],
    queryFn: () => call(one.changes.$get({ param: { id } })),
    placeholderData: (previous) => previous,
    staleTime: 0,
    refetchInterval: state === 'working' && WHILE_WORKING_MS,
  });
}

export function usePush(id: string): UseMutationResult<unknown, Error, string> {
  const client = useQueryClient();
  return useAction({
    mutationFn: (message) => call(one.push.$post({ param: { id }, json: { message } })),
    onSettled: () => client.invalidateQueries({ queryKey: [...queryKeys.changes, id] }),
  });
}

export function useDownloadPatch({ id, branch }: SessionView): UseMutationResult<void, Error, void> {
  return useAction({
    async mutationFn() {
      const request = one.patch.$get({ param: { id } });
      const response = await request.catch(() => undefined);
      // `call` turns a refusal into an error in words.
      if (!response?.ok) return void (await call(request));
      download(`${branch.split('/').pop()}.patch`, await response.blob());
    },
  });
}

export function useUnsavedWork(id: string): UseQueryResult<UnsavedWork> {
  return useQuery({
    queryKey: [...queryKeys.unsavedWork, id],
    queryFn: () => call(one.unsaved.$get({ param: { id } })),
    gcTime: 0,
  });
}

/** Takes the fingerprint of the work that may be lost. */
export function useDeleteSession(id: string): UseMutationResult<unknown, Error, string | undefined> {
  return useAction({ mutationFn: (confirm) => call(one.$delete({ param: { id }, query: { confirm } })) });
}
