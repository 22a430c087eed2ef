'use client';

import type { ReactNode } from 'react';
import { useStatus } from '@/components/api/me';
import { Callout } from '@/components/ui/callout';

/** What is wrong with the install, above every page. */
export function Problems(): ReactNode {
  return useStatus().data?.problems.map((problem) => (
    <Callout key={problem} tone="danger" className="mx-4 mt-4 md:mx-8">
      {problem}
    </Callout>
  ));
}
