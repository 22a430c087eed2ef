import { type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { type Feed, useFeed } from '@/components/api/feed';
import type { AuditFilter, AuditHead, AuditView, Verification } from '@/server/console/audit/schemas';

export type Filter = { [Key in keyof AuditFilter]?: string };

export function useAudit(filter: Filter): Feed<AuditView> {
  const isLive = Object.keys(filter).length === 0;
  return useFeed<AuditView>({
    queryKey: isLive ? [...queryKeys.audit, 'entries'] : [...queryKeys.auditSearch, filter],
    fetchPage: (page) => call(api.audit.$get({ query: { ...filter, ...page } })),
  });
}

export function useHead(): UseQueryResult<AuditHead> {
  return useQuery({ queryKey: [...queryKeys.audit, 'head'], queryFn: () => call(api.audit.head.$get()), staleTime: 0 });
}

export function useVerify(): UseMutationResult<Verification, Error, void> {
  return useAction({ mutationFn: () => call<Verification>(api.audit.verify.$get()) });
}
