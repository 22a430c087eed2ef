'use client';

import { Bell, CheckCheck, Inbox } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useState } from 'react';
import { ApiError } from '@/components/api/client';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Segmented } from '@/components/ui/choice';
import { Kbd } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { InboxQuery } from '@/server/console/inbox/schemas';
import { AcknowledgeAllButton, countInWords } from './acknowledge-all';
import { useInbox, useItem, useOpenCount } from './hooks';
import { ItemCard, ItemList } from './item-list';
import { useCardKeys } from './keyboard';
import { NotificationsDialog } from './notifications-dialog';

type View = InboxQuery['view'];

export function InboxScreen(): ReactNode {
  const params = useSearchParams();
  const linked = params.get('item');
  const view: View = params.get('view') === 'done' ? 'done' : 'open';
  const [configuring, setConfiguring] = useState(false);
  useCardKeys();
  return (
    <Page
      title="Inbox"
      width="narrow"
      className="gap-4!"
      back={linked ? { href: '/inbox', label: 'All items' } : undefined}
      actions={
        <Button variant="ghost" icon={Bell} onClick={() => setConfiguring(true)}>
          Notifications
        </Button>
      }
    >
      {linked ? (
        <LinkedItem id={linked} />
      ) : (
        <>
          <Toolbar view={view} />
          <Items key={view} view={view} />
        </>
      )}
      {configuring && <NotificationsDialog onClose={() => setConfiguring(false)} />}
    </Page>
  );
}

function Toolbar({ view }: { view: View }): ReactNode {
  const { open = 0, requests = 0 } = useOpenCount().data ?? {};
  return (
    <div className="flex items-center gap-4">
      <Segmented
        label="View"
        value={view}
        onValueChange={(next) => history.replaceState(null, '', next === 'done' ? '?view=done' : '/inbox')}
        options={[
          {
            value: 'open',
            label: open ? `Open (${countInWords(open)})` : 'Open',
          },
          { value: 'done', label: 'Done' },
        ]}
      />
      <p className="flex items-center gap-1 text-muted text-xs not-pointer-fine:hidden max-sm:hidden">
        <Kbd>j</Kbd> <Kbd>k</Kbd> to choose, <Kbd>o</Kbd> to open its session
      </p>
      {view === 'open' && open > requests && <AcknowledgeAllButton />}
    </div>
  );
}

function Items({ view }: { view: View }): ReactNode {
  const query = useInbox(view);
  const empty =
    view === 'open' ? (
      <EmptyState
        icon={Inbox}
        title="Nothing needs you"
        action={<ButtonLink href="/sessions">Go to sessions</ButtonLink>}
      >
        Requests for approval, blocked calls and guard errors arrive here as they happen.
      </EmptyState>
    ) : (
      <EmptyState icon={CheckCheck} title="Nothing is done yet">
        Decide or acknowledge an open item, and it is kept here.
      </EmptyState>
    );
  return (
    <QueryState query={query}>
      {(items) => (
        <>
          <ItemList items={items} empty={empty} />
          {query.hasNextPage && (
            <Button className="self-center" loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
              Show more
            </Button>
          )}
        </>
      )}
    </QueryState>
  );
}

/** Where a notification or the webhook leads, whether or not the item is still open. */
function LinkedItem({ id }: { id: string }): ReactNode {
  const query = useItem(id, true);
  const loaded = query.data !== undefined;
  useEffect(() => {
    if (loaded) document.getElementById(`item-${id}`)?.focus();
  }, [id, loaded]);
  if (query.error instanceof ApiError && query.error.code === 'not_found')
    return <Callout>This item is not yours to see, or it has expired.</Callout>;
  return <QueryState query={query}>{(item) => <ItemCard key={id} item={item} />}</QueryState>;
}
