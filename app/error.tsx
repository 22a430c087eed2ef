'use client';

import type { ReactNode } from 'react';
import { Doorway } from '@/components/doorway/doorway';
import { Button } from '@/components/ui/button';

export default function ErrorPage(): ReactNode {
  return (
    <Doorway title="This page failed" description="Running sessions and their guardrails are not affected.">
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </Doorway>
  );
}
