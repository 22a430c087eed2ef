'use client';

import type { ReactNode } from 'react';
import { Sidebar, TabBar } from './navigation';
import { Problems } from './problems';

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
