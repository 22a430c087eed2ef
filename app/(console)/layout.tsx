import type { ReactNode } from 'react';
import { LiveUpdates } from '@/components/api/live';
import { InboxWatch } from '@/components/inbox/inbox-watch';
import { Shell } from '@/components/shell/shell';

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <LiveUpdates />
      <InboxWatch>
        <Shell>{children}</Shell>
      </InboxWatch>
    </>
  );
}
