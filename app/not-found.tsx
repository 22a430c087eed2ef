import type { ReactNode } from 'react';
import { Doorway } from '@/components/doorway/doorway';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <Doorway title="Page not found" description="The address may be mistyped, or what it showed has been deleted.">
      <ButtonLink href="/sessions" variant="primary">
        Go to Sessions
      </ButtonLink>
    </Doorway>
  );
}
