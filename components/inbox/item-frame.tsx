'use client';

import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ComponentProps, ReactNode } from 'react';
import { useCan } from '@/components/api/me';
import { DryRunBadge } from '@/components/sessions/status';
import { Badge } from '@/components/ui/badge';
import { Untrusted } from '@/components/ui/code';
import { RelativeTime } from '@/components/ui/time';
import type { InboxItem } from '@/server/console/inbox/schemas';
import { OUTCOMES } from './outcomes';

const COLOURS: Partial<Record<InboxItem['kind'], string>> = {
  approval: 'text-guard',
  block: 'text-guard',
  budget: 'text-guard',
  budget_warning: 'text-guard',
  unpriced_model: 'text-guard',
  limit: 'text-guard',
  unanswered: 'text-guard',
  dispute_answered: 'text-accent',
};

interface ItemFrameProps extends Omit<ComponentProps<'article'>, 'title'> {
  item: InboxItem;
  icon: LucideIcon;
  title: string;
  /** In place of the item's age, while it is open. */
  clock?: ReactNode;
}

/** What every Inbox card shares: what happened, in whose session, and how it was closed. */
export function ItemFrame({ item, icon: Icon, title, clock, children, ...props }: ItemFrameProps): ReactNode {
  const { id, kind, status, count, session, closedAt, closedBy } = item;
  const open = status === 'open';
  const outcome = OUTCOMES[status];
  const colour = COLOURS[kind] ?? 'text-danger';
  const sessionPage = `/sessions/${item.sessionId}`;
  const isOnSessionPage = usePathname() === sessionPage;
  const name = <Untrusted>{session.name}</Untrusted>;
  return (
    <article
      {...props}
      id={`item-${id}`}
      data-item={kind}
      aria-label={`${title}: ${session.name}`}
      tabIndex={-1}
      className={clsx(
        'group/item flex min-w-0 scroll-my-20 flex-col gap-3 rounded-lg border bg-surface p-4 outline-accent -outline-offset-1 focus:outline-2',
        open && kind === 'approval' && 'border-guard-line shadow-xs',
      )}
    >
      <header className="flex gap-2.5">
        <Icon className={clsx('mt-0.5', open ? colour : 'text-muted')} />
        <div className="wrap-anywhere min-w-0 flex-1">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h2 className="font-semibold">
              <Untrusted>{title}</Untrusted>
            </h2>
            {count > 1 && <Badge>{count.toLocaleString()} times</Badge>}
            {session.dryRun && <DryRunBadge />}
            {!open && (
              <Badge role="status" tone={outcome.tone} icon={outcome.icon} className="h-auto! whitespace-normal!">
                {outcome.label}
                {item.remember && ' for the session'}
                {closedBy && ` by ${closedBy}`}
              </Badge>
            )}
          </div>
          <p hidden={isOnSessionPage} className="text-muted text-xs leading-5">
            {useCan()('session.read', item) ? (
              <Link href={sessionPage} prefetch={false} data-key="o" className="link">
                {name}
              </Link>
            ) : (
              name
            )}{' '}
            · {item.personName}
            {item.projectName && ` · ${item.projectName}`}
          </p>
        </div>
        <span className="shrink-0 text-muted text-xs tabular-nums leading-5">
          {(open && clock) || <RelativeTime time={closedAt ?? item.updatedAt} />}
        </span>
      </header>
      {children}
    </article>
  );
}
