import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { InferResponseType } from 'hono/client';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';

export function usePeople(): UseQueryResult<InferResponseType<typeof api.people.$get>> {
  return useQuery({ queryKey: queryKeys.people, queryFn: () => call(api.people.$get()) });
}

export function useInvites(): UseQueryResult<InferResponseType<typeof api.invites.$get>> {
  return useQuery({ queryKey: queryKeys.invites, queryFn: () => call(api.invites.$get()) });
}
