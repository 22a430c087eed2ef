import type { ReactNode } from 'react';
import { InboxWatch } from '@/components/inbox/inbox-watch';
import { Shell } from '@/components/shell/shell';

export default function ConsoleLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <InboxWatch>
      <Shell>{children}</Shell>
    </InboxWatch>
  );
}
