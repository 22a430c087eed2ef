import { keepPreviousData, type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { InferRequestType } from 'hono/client';
import { useRouter } from 'next/navigation';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { type Feed, useFeed } from '@/components/api/feed';
import type { Page } from '@/server/console/http/schemas';
import type { PortView } from '@/server/console/preview/ports';
import type { SessionEvent, SessionQuery, SessionView, Snapshot } from '@/server/console/sessions/schemas';

export type SessionFilters = Pick<SessionQuery, 'search' | 'projectId' | 'personId' | 'agent'>;
export type LaunchRequest = InferRequestType<typeof api.sessions.$post>['json'];

const one = api.sessions[':id'];
/** How many unfinished calls are watched for their result, beyond the newest events. */
const WATCHED_CALLS = 50;
/** Nothing announces a new server: the keeper looks when it is asked. A hidden tab does not ask. */
const PORTS_POLL_MS = 2000;

/** Fetches again when the first amber note is due to give way, which nothing announces. */
function untilNoteGivesWay(sessions: SessionView[] = []): number | false {
  const times = sessions.flatMap(({ doingNow: { until } }) => (until ? [Date.parse(until)] : []));
  return times.length > 0 && Math.min(Math.max(Math.min(...times) - Date.now(), 500), 5000);
}

export function useRunningSessions(filters: SessionFilters): UseQueryResult<SessionView[]> {
  return useQuery({
    queryKey: [...queryKeys.sessions, 'running', filters],
    async queryFn() {
      const sessions: SessionView[] = [];
      let cursor: string | undefined;
      do {
        const page = await call(api.sessions.$get({ query: { ...filters, group: 'running', limit: '500', cursor } }));
        sessions.push(...page.items);
        cursor = page.next ?? undefined;
      } while (cursor);
      return sessions;
    },
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => untilNoteGivesWay(state.data),
  });
}

export function useEndedSessions(filters: SessionFilters): Feed<SessionView> {
  return useFeed({
    queryKey: [...queryKeys.sessions, 'ended', filters],
    fetchPage: (page) => call(api.sessions.$get({ query: { ...filters, ...page, group: 'ended' } })),
  });
}

export function useSession(id: string): UseQueryResult<SessionView> {
  return useQuery({
    queryKey: queryKeys.session(id),
    queryFn: () => call(one.$get({ param: { id } })),
    refetchInterval: ({ state }) => untilNoteGivesWay(state.data && [state.data]),
  });
}

export function useEvents(id: string, types?: string): Feed<SessionEvent> {
  const fetchPage = (query: Record<string, string | undefined>) => call(one.events.$get({ param: { id }, query }));
  return useFeed<SessionEvent>({
    queryKey: [...queryKeys.session(id), 'events', types],
    fetchPage: (page) => fetchPage({ ...page, types }),
    async amend(older) {
      const running = older.filter((event) => event.type === 'tool_call' && event.outcome === 'running');
      const ids = running.slice(0, WATCHED_CALLS).map((event) => event.id);
      return ids.length > 0 ? (await fetchPage({ ids: ids.join(), limit: `${WATCHED_CALLS}` })).items : [];
    },
  });
}

export function useSnapshot({ id, snapshotHash }: SessionView): UseQueryResult<Snapshot> {
  return useQuery({
    queryKey: [...queryKeys.snapshot, snapshotHash],
    queryFn: async () => (await call(one.guardrails.$get({ param: { id } }))) as unknown as Snapshot,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

export function usePorts(id: string): UseQueryResult<Page<PortView>> {
  return useQuery({
    queryKey: [...queryKeys.ports, id],
    queryFn: () => call(one.ports.$get({ param: { id } })),
    refetchInterval: PORTS_POLL_MS,
    gcTime: 0,
  });
}

/** Opens the session's page once it has started. */
export function useLaunch(): UseMutationResult<{ id: string }, Error, LaunchRequest> {
  const router = useRouter();
  return useAction({
    mutationFn: (json) => call(api.sessions.$post({ json })),
    onSuccess: ({ id }) => router.push(`/sessions/${id}`),
  });
}

export function useStop(id: string): UseMutationResult<unknown, Error, void> {
  return useAction({ mutationFn: () => call(one.stop.$post({ param: { id } })) });
}

export function useStartForShell(id: string): UseMutationResult<unknown, Error, void> {
  return useAction({ mutationFn: () => call(one.shell.$post({ param: { id } })) });
}

export function resumeSession(id: string, prompt?: string): Promise<unknown> {
  return call(one.resume.$post({ param: { id }, json: { prompt } }));
}
