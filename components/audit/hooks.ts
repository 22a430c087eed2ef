import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api, call } from '@/components/api/client';
import { type Feed, useFeed } from '@/components/api/feed';
import type { AuditFilter, AuditHead, AuditView, Verification } from '@/server/console/audit/schemas';

const FULL_SCREEN = 50;

export type Filter = { [Key in keyof AuditFilter]?: string };

/** A search reads a stretch of the log with each request, so it goes on until the screen is full. */
export function useAudit(filter: Filter): Feed<AuditView> {
  const isLive = Object.keys(filter).length === 0;
  const feed = useFeed<AuditView>({
    queryKey: isLive ? ['audit', 'entries'] : ['audit-search', filter],
    fetchPage: (page) => call(api.audit.$get({ query: { ...filter, ...page } })),
  });
  const { items, next } = feed.query.data ?? {};
  useEffect(() => {
    if (next && !feed.isBusy && (items?.length ?? 0) < FULL_SCREEN) feed.loadOlder();
  });
  return feed;
}

export function useHead(): UseQueryResult<AuditHead> {
  return useQuery({ queryKey: ['audit', 'head'], queryFn: () => call(api.audit.head.$get()), staleTime: 0 });
}

export function useVerify(): UseMutationResult<Verification, Error, void> {
  return useMutation({ mutationFn: () => call<Verification>(api.audit.verify.$get()) });
}
