import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { type Actor, can, type Permission, type Subject } from '@/common/permissions';
import { queryKeys } from '@/common/query-keys';
import type { Profile } from '@/server/console/people/schemas';
import type { ConsoleStatus } from '@/server/console/status/schemas';
import { api, call } from './client';

export function useMe(): UseQueryResult<Actor & Profile> {
  return useQuery({ queryKey: queryKeys.me, queryFn: () => call(api.me.$get()) });
}

/** The server's own permission function, so that a button and its route agree. False until it is known who asks. */
export function useCan(): (permission: Permission, subject?: Subject) => boolean {
  const { data: me } = useMe();
  return (permission, subject) => me !== undefined && can(me, permission, subject);
}

export function useStatus(): UseQueryResult<ConsoleStatus> {
  return useQuery({ queryKey: queryKeys.status, queryFn: () => call(api.status.$get()), refetchInterval: 30_000 });
}
