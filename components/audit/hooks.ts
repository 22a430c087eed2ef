import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { api, call } from '@/components/api/client';
import { type Feed, useFeed } from '@/components/api/feed';
import type { AuditFilter, AuditHead, AuditView, Verification } from '@/server/console/audit/schemas';

export type Filter = { [Key in keyof AuditFilter]?: string };

export function useAudit(filter: Filter): Feed<AuditView> {
  const isLive = Object.keys(filter).length === 0;
  return useFeed<AuditView>({
    queryKey: isLive ? ['audit', 'entries'] : ['audit-search', filter],
    fetchPage: (page) => call(api.audit.$get({ query: { ...filter, ...page } })),
  });
}

export function useHead(): UseQueryResult<AuditHead> {
  return useQuery({ queryKey: ['audit', 'head'], queryFn: () => call(api.audit.head.$get()), staleTime: 0 });
}

export function useVerify(): UseMutationResult<Verification, Error, void> {
  return useMutation({ mutationFn: () => call<Verification>(api.audit.verify.$get()) });
}
