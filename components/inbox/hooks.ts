import {
  type UseInfiniteQueryResult,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useQuery,
  useQueryClient,
} from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { toast } from '@/components/ui/toast';
import type { DecisionInput, InboxItem, InboxQuery, WebhookView } from '@/server/console/inbox/schemas';

const one = api.inbox[':id'];
const onError = (error: Error): unknown => toast.error(error.message);

export function useInbox(view: InboxQuery['view'], sessionId?: string): UseInfiniteQueryResult<InboxItem[]> {
  return useInfiniteQuery({
    queryKey: [...queryKeys.inbox, view, sessionId],
    queryFn: ({ pageParam: cursor }) => call(api.inbox.$get({ query: { view, sessionId, cursor } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: allItems,
    // An old list would offer requests that have since been decided.
    gcTime: 0,
  });
}

function allItems({ pages }: { pages: { items: unknown[] }[] }): InboxItem[] {
  return pages.flatMap((page) => page.items as InboxItem[]);
}

export function useItem(id: string, enabled: boolean): UseQueryResult<InboxItem> {
  return useQuery({
    queryKey: [...queryKeys.inbox, 'item', id],
    queryFn: async () => (await call(one.$get({ param: { id } }))) as InboxItem,
    enabled,
  });
}

export function useOpenCount(): UseQueryResult<{ open: number; requests: number }> {
  return useQuery({ queryKey: [...queryKeys.inbox, 'count'], queryFn: () => call(api.inbox.count.$get()) });
}

export function useDecide(id: string): UseMutationResult<unknown, Error, DecisionInput> {
  return useAction({ mutationFn: (json) => call(one.decision.$post({ param: { id }, json })) });
}

export function useAcknowledge(id: string): UseMutationResult<unknown, Error, void> {
  return useAction({
    mutationFn: () => call(one.acknowledge.$post({ param: { id } })),
    onError,
  });
}

export function useAllow(id: string): UseMutationResult<unknown, Error, string> {
  return useAction({
    mutationFn: (fingerprint) => call(one.allow.$post({ param: { id }, json: { fingerprint } })),
    onSuccess: () => toast.success('Allowed. Tell the agent to try that call again.'),
  });
}

export function useWebhook(): UseQueryResult<WebhookView | null> {
  return useQuery({ queryKey: queryKeys.webhook, queryFn: async () => (await call(api.webhook.$get())).webhook });
}

export function useRemoveWebhook(id: string): UseMutationResult<unknown, Error, void> {
  const client = useQueryClient();
  return useAction({
    mutationFn: () => call(api.webhook.$delete({ query: { replaces: id } })),
    onError,
    onSettled: () => client.invalidateQueries({ queryKey: queryKeys.webhook }),
  });
}

export function useTestWebhook(): UseMutationResult<unknown, Error, void> {
  return useAction({ mutationFn: () => call(api.webhook.test.$post()), onError });
}
