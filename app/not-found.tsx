import type { ReactNode } from 'react';
import { AuthLayout } from '@/components/auth/auth-layout';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <AuthLayout title="Page not found" description="The address may be mistyped, or what it showed has been deleted.">
      <ButtonLink href="/sessions" variant="primary">
        Go to Sessions
      </ButtonLink>
    </AuthLayout>
  );
}
