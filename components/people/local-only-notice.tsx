'use client';

import type { ReactNode } from 'react';
import { Callout } from '@/components/ui/callout';
import { Command } from '@/components/ui/code';
import { useInvites } from './hooks';

export function LocalOnlyNotice(): ReactNode {
  const fix = useInvites().data?.localOnlyFix;
  if (!fix) return null;
  return (
    <Callout title="Only this machine can connect">
      <p>For links that work on your network, first start Agent Guard again with these settings:</p>
      <Command copy>{fix}</Command>
    </Callout>
  );
}
