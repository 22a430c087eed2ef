import { type ReactNode, Suspense } from 'react';
import { InboxScreen } from '@/components/inbox/inbox-screen';

export default function InboxPage(): ReactNode {
  return (
    <Suspense>
      <InboxScreen />
    </Suspense>
  );
}
