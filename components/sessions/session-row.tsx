'use client';

import clsx from 'clsx';
import { Shield } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { nameOfAgent } from '@/common/agents';
import { formatCost } from '@/common/usage';
import { Badge } from '@/components/ui/badge';
import { RowLink } from '@/components/ui/card';
import { Untrusted } from '@/components/ui/code';
import { RelativeTime } from '@/components/ui/time';
import type { SessionView } from '@/server/console/sessions/schemas';
import { DoingNowNote, DryRunBadge, rulesName, StateBadge } from './status';

export const SessionRow = memo(function SessionRow({ session }: { session: SessionView }): ReactNode {
  const { id, name, state, blockCount, revision, endedAt } = session;
  const outdated = !endedAt && revision < session.currentRevision;
  return (
    <div className="relative grid gap-x-6 px-4 py-2.5 hover:bg-subtle/60 lg:grid-cols-[minmax(0,1fr)_21rem]">
      <div className="min-w-0">
        <div className="flex h-6 items-center gap-2">
          <RowLink href={`/sessions/${id}`} prefetch={false} className="truncate font-medium">
            <Untrusted>{name}</Untrusted>
          </RowLink>
          {state !== 'working' && state !== 'idle' && <StateBadge session={session} />}
          {session.dryRun && <DryRunBadge />}
          {blockCount > 0 && (
            <Badge tone="guard" icon={Shield}>
              {blockCount.toLocaleString()} blocked
            </Badge>
          )}
        </div>
        <DoingNowNote note={session.doingNow} />
      </div>
      <div className="min-w-0 text-muted text-xs leading-5 lg:text-right lg:leading-6">
        <p className="truncate">
          <span className="text-fg">{session.personName}</span> ·{' '}
          {session.projectName ? `${session.projectName} · ${nameOfAgent(session.agent)}` : 'Home folder'}
          {session.usage.requests > 0 && ` · cost ${formatCost(session.usage)}`}
        </p>
        <p className="truncate">
          {session.account && (
            <span className="max-md:hidden">
              <span className="font-mono" title="Its Linux account">
                {session.account}
              </span>{' '}
              ·{' '}
            </span>
          )}
          <span className={clsx(outdated && 'text-fg')}>
            {rulesName(revision)}
            {outdated && ' (older)'}
          </span>{' '}
          · <RelativeTime time={endedAt ?? session.createdAt} />
        </p>
      </div>
    </div>
  );
});
