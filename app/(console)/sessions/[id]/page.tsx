import { type ReactNode, Suspense } from 'react';
import { SessionScreen } from '@/components/sessions/session-screen';

/** One exported page serves every session: the console's server maps each id to it. */
export function generateStaticParams(): { id: string }[] {
  return [{ id: '_' }];
}

export default function SessionPage(): ReactNode {
  return (
    <Suspense>
      <SessionScreen />
    </Suspense>
  );
}
