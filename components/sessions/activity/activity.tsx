'use client';

import { ArrowUp, ListTree } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useCallback, useMemo, useState, useSyncExternalStore } from 'react';
import { LeftOutList } from '@/components/rewind/left-out';
import { Button } from '@/components/ui/button';
import { Segmented } from '@/components/ui/choice';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { VirtualList } from '@/components/ui/virtual-list';
import type { EventType, SessionEvent, SessionView } from '@/server/console/sessions/schemas';
import { useEvents } from '../hooks';
import { EventRow } from './event-row';
import { Hosts } from './hosts';
import { toRows } from './rows';

const FILTERS: Record<string, EventType[] | undefined> = {
  All: undefined,
  Prompts: ['prompt'],
  'Tool calls': ['tool_call'],
  Blocks: ['guardrail_blocked', 'guardrail_dry_run', 'deny_allowed', 'limit_reached'],
  Approvals: ['approval_requested', 'approval_closed'],
  Nudges: ['guardrail_nudged'],
  Monitored: ['guardrail_monitored'],
  Checkpoints: ['checkpoint_saved', 'checkpoint_restored'],
  Errors: ['guard_error'],
};
const OPTIONS = [...Object.keys(FILTERS), 'Hosts'].map((value) => ({ value, label: value }));
/** Further down the page than this, someone is reading. */
const READING_PX = 300;

/** `?show=Blocks` starts on that filter, with its newest event open. */
export function Activity({ session }: { session: SessionView }): ReactNode {
  const params = useSearchParams();
  const asked = OPTIONS.find(({ value }) => value === params.get('show'))?.value;
  const [filter, setFilter] = useState(asked ?? 'All');
  const { query, loadOlder } = useEvents(session.id, FILTERS[filter]?.join());
  return (
    <>
      <Segmented
        label="Show"
        options={OPTIONS}
        value={filter}
        onValueChange={setFilter}
        className="shrink-0 max-md:flex-wrap"
      />
      {session.checkpoints && !session.deletedAt && (
        <LeftOutList
          title="Left out of checkpoints"
          leftOut={session.checkpoints.leftOut}
          count={session.checkpoints.leftOutCount}
        />
      )}
      {filter === 'Hosts' ? (
        <Hosts sessionId={session.id} />
      ) : (
        <QueryState query={query}>
          {({ items }) =>
            items.length > 0 ? (
              <Events
                key={filter}
                events={items}
                session={session}
                opensFirst={filter === asked}
                onNearEnd={loadOlder}
              />
            ) : (
              <EmptyState icon={ListTree} title="Nothing of this kind yet">
                Events appear here as they happen. Choose All to see the rest.
              </EmptyState>
            )
          }
        </QueryState>
      )}
    </>
  );
}

function onScroll(changed: () => void): () => void {
  addEventListener('scroll', changed, { passive: true });
  return () => removeEventListener('scroll', changed);
}

interface EventsProps {
  events: SessionEvent[];
  session: SessionView;
  opensFirst: boolean;
  onNearEnd: () => void;
}

/** New events wait while someone reads further down, so that the rows hold still. */
function Events({ events, session, opensFirst, onNearEnd }: EventsProps): ReactNode {
  const reading = useSyncExternalStore(onScroll, () => scrollY > READING_PX);
  const [newestShown, setNewestShown] = useState(events[0]?.id);
  if (!reading && newestShown !== events[0]?.id) setNewestShown(events[0]?.id);
  const waiting = Math.max(
    0,
    events.findIndex(({ id }) => id === newestShown),
  );
  const shown = useMemo(() => toRows(events.slice(waiting)), [events, waiting]);

  const [opened, setOpened] = useState(events.slice(0, Number(opensFirst)).map(({ id }) => id));
  const toggle = useCallback(
    (id: number) => setOpened((ids) => (ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id])),
    [],
  );

  return (
    <>
      {waiting > 0 && (
        <Button
          variant="primary"
          icon={ArrowUp}
          onClick={() => scrollTo(0, 0)}
          className="fixed top-3 z-10 self-center"
        >
          {waiting.toLocaleString()} new
        </Button>
      )}
      <VirtualList label="Activity" items={shown} rowHeight={37} onNearEnd={onNearEnd}>
        {(event) => <EventRow event={event} session={session} open={opened.includes(event.id)} onToggle={toggle} />}
      </VirtualList>
    </>
  );
}
