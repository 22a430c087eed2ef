'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { QueryKey } from '@/common/query-keys';
import { ApiError } from './client';

declare module '@tanstack/react-query' {
  interface Register {
    queryKey: readonly [...QueryKey, ...unknown[]];
  }
}

let leaving = false;

/** Many queries fail together when a sign-in ends, and each further navigation would abort the one before. */
export function goToSignIn(next?: string): void {
  if (leaving) return;
  leaving = true;
  location.replace(next ? `/sign-in?next=${encodeURIComponent(next)}` : '/sign-in');
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (!(error instanceof ApiError && error.code === 'signed_out')) return;
      goToSignIn(location.pathname + location.search);
    },
  }),
  defaultOptions: {
    queries: {
      // The live socket says when something is stale.
      staleTime: 30_000,
      networkMode: 'always',
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.code === 'offline',
    },
    mutations: { networkMode: 'always' },
  },
});

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  return <QueryClientProvider client={queryClient}>{children}</QueryClientProvider>;
}
