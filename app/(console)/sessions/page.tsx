import { type ReactNode, Suspense } from 'react';
import { SessionsScreen } from '@/components/sessions/sessions-screen';

export default function SessionsPage(): ReactNode {
  return (
    <Suspense>
      <SessionsScreen />
    </Suspense>
  );
}
