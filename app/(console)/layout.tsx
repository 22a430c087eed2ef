import type { ReactNode } from 'react';
import { LiveUpdates } from '@/components/api/live';
import { Shell } from '@/components/shell/shell';

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <LiveUpdates />
      <Shell>{children}</Shell>
    </>
  );
}
