import { type ReactNode, Suspense } from 'react';
import { AuditScreen } from '@/components/audit/audit-screen';

export default function AuditPage(): ReactNode {
  return (
    <Suspense>
      <AuditScreen />
    </Suspense>
  );
}
