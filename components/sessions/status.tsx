'use client';

import clsx from 'clsx';
import { FlaskConical, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Untrusted } from '@/components/ui/code';
import { RelativeTime } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import type { DoingNow, SessionState, SessionView } from '@/server/console/sessions/schemas';

const STATES: Record<SessionState | 'deleted', [label: string, Tone]> = {
  starting: ['Starting', 'accent'],
  working: ['Working', 'success'],
  needs_you: ['Needs you', 'guard'],
  idle: ['Idle', 'neutral'],
  stopped: ['Stopped', 'neutral'],
  failed: ['Failed', 'danger'],
  interrupted: ['Interrupted', 'danger'],
  deleted: ['Deleted', 'neutral'],
};

export function StateBadge({ session }: { session: SessionView }): ReactNode {
  const [label, tone] = STATES[session.deletedAt ? 'deleted' : session.state];
  return (
    <Badge tone={tone} dot data-testid="state">
      {label}
    </Badge>
  );
}

export function rulesName(revision: number): string {
  return revision === 0 ? 'default rules' : `rules revision ${revision}`;
}

export function DryRunBadge(): ReactNode {
  return (
    <Badge tone="danger" icon={FlaskConical} title="Rules are logged, and none is enforced">
      Dry run
    </Badge>
  );
}

/** One line, unless it may `wrap`. */
export function DoingNowNote({ note: { text, tone, block }, wrap }: { note: DoingNow; wrap?: boolean }): ReactNode {
  return (
    <p
      data-testid="doing-now"
      data-tone={tone}
      className={clsx(
        'flex w-fit min-w-0 max-w-full gap-1.5 rounded-md py-0.5',
        tone === 'amber' ? 'bg-guard-soft px-1.5 text-guard' : 'text-muted',
      )}
    >
      {tone === 'amber' && <ShieldAlert className="mt-0.5" />}
      <span className={wrap ? 'wrap-anywhere min-w-0' : 'truncate'}>
        {block ? (
          <>
            Blocked <RelativeTime time={block.at} />:{' '}
            <span className="font-mono text-xs">
              <Untrusted>{block.summary}</Untrusted>
            </span>
          </>
        ) : (
          <Untrusted>{text}</Untrusted>
        )}
      </span>
    </p>
  );
}
