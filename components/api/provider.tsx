'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApiError } from './client';

function createClient(): QueryClient {
  return new QueryClient({
    queryCache: new QueryCache({
      onError(error) {
        if (!(error instanceof ApiError && error.code === 'signed_out')) return;
        location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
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
}

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(createClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
