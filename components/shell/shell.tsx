'use client';

import type { ReactNode } from 'react';
import { followChanges } from '@/components/api/live';
import { Sidebar, TabBar } from './navigation';
import { Problems } from './problems';

// Before the first render, so that the socket is mostly open by the first fetch, which then need not be repeated.
if (typeof window !== 'undefined') followChanges();

export function Shell({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-dvh">
      <a href="#content" className="fixed top-2 left-2 z-50 rounded-md border bg-raised px-3 py-2 not-focus:sr-only">
        Skip to content
      </a>
      <Sidebar />
      <main id="content" className="flex min-w-0 flex-1 flex-col pb-(--tab-bar)">
        <Problems />
        {children}
      </main>
      <TabBar />
    </div>
  );
}
