'use client';

import type { ReactNode } from 'react';
import { AuthLayout } from '@/components/auth/auth-layout';
import { Button } from '@/components/ui/button';

export default function ErrorPage(): ReactNode {
  return (
    <AuthLayout title="This page failed" description="Running sessions and their guardrails are not affected.">
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </AuthLayout>
  );
}
