'use client';

import { Plus, SearchX, SquareTerminal } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { List } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { VirtualList } from '@/components/ui/virtual-list';
import type { SessionState, SessionView } from '@/server/console/sessions/schemas';
import { Checklist } from './checklist';
import { type SessionFilters, useEndedSessions, useRunningSessions } from './hooks';
import { NewSessionDialog } from './new-session';
import { FilterBar } from './session-filters';
import { SessionRow } from './session-row';

const GROUPS: Record<string, SessionState[]> = {
  'Needs you': ['needs_you'],
  Working: ['starting', 'working'],
  Idle: ['idle'],
};

/** `?project=ID` lists one project's sessions, and `?new=ID` opens New session on it. */
export function SessionsScreen(): ReactNode {
  const params = useSearchParams();
  const [filters, setFilters] = useState<SessionFilters>({ projectId: params.get('project') ?? undefined });
  const [launching, setLaunching] = useState<{ projectId?: string } | undefined>(
    params.has('new') ? { projectId: params.get('new') || undefined } : undefined,
  );
  // Left in the address, it would open the dialog again on Back or a reload.
  useEffect(() => {
    if (params.has('new')) history.replaceState(null, '', '/sessions');
  }, [params]);
  const running = useRunningSessions(filters);
  const ended = useEndedSessions(filters);

  const runningIds = running.data?.map(({ id }) => id).join() ?? '';
  const endedItems = useMemo(() => {
    const resumed = new Set(runningIds.split(','));
    return ended.query.data?.items.filter(({ id }) => !resumed.has(id));
  }, [ended.query.data, runningIds]);
  const filtered = Object.values(filters).some(Boolean);
  const none = running.data?.length === 0 && endedItems?.length === 0 && !ended.query.data?.next;
  const row = (session: SessionView): ReactNode => <SessionRow session={session} />;

  return (
    <Page
      title="Sessions"
      actions={
        <Button variant="primary" icon={Plus} onClick={() => setLaunching({})}>
          New session
        </Button>
      }
    >
      <Checklist onNewSession={() => setLaunching({})} />
      <div hidden={none && !filtered}>
        <FilterBar filters={filters} onChange={setFilters} />
      </div>
      <QueryState query={running}>
        {(sessions) =>
          Object.entries(GROUPS).map(([title, states]) => {
            const members = sessions.filter(({ state }) => states.includes(state));
            return (
              members.length > 0 && (
                <Group key={title} title={title} count={`${members.length}`}>
                  <List>
                    {members.map((session) => (
                      <li key={session.id}>{row(session)}</li>
                    ))}
                  </List>
                </Group>
              )
            );
          })
        }
      </QueryState>
      {running.data && (
        <QueryState query={ended.query}>
          {({ next }) =>
            !!endedItems?.length && (
              <Group title="Ended" count={`${endedItems.length.toLocaleString()}${next ? '+' : ''}`}>
                <VirtualList label="Ended sessions" items={endedItems} rowHeight={69} onNearEnd={ended.loadOlder}>
                  {row}
                </VirtualList>
              </Group>
            )
          }
        </QueryState>
      )}
      {none && filtered && (
        <EmptyState icon={SearchX} title="No session matches">
          Try another search, or fewer filters.
        </EmptyState>
      )}
      {none && !filtered && (
        <EmptyState icon={SquareTerminal} title="No sessions yet">
          Start one with New session. It runs under your own Linux account, with the guard before every tool call.
        </EmptyState>
      )}
      {launching && <NewSessionDialog {...launching} onClose={() => setLaunching(undefined)} />}
    </Page>
  );
}

function Group({ title, count, children }: { title: string; count: string; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2">
      <h2 className="font-semibold">
        {title} <span className="ml-1 font-normal text-muted tabular-nums">{count}</span>
      </h2>
      {children}
    </section>
  );
}
