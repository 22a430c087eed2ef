'use client';

import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '@/components/api/client';
import { ButtonLink } from '@/components/ui/button';
import { usePorts } from './hooks';

/** A link to each server that listens in a running session. */
export function SessionPorts({ sessionId }: { sessionId: string }): ReactNode {
  const { data, error } = usePorts(sessionId);
  const shortage = error instanceof ApiError && error.code === 'rate_limited' && error.message;
  if (!data?.items.length && !shortage) return null;
  return (
    <nav aria-label="Preview" className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
      <span className="mr-0.5">Preview</span>
      {data?.items.map(({ port, url }) => (
        <ButtonLink key={port} href={url} target="_blank" rel="noreferrer" size="sm" icon={ExternalLink}>
          Port {port}
        </ButtonLink>
      ))}
      {shortage && <span>{shortage}</span>}
    </nav>
  );
}
