'use client';

import { SearchX } from 'lucide-react';
import Link from 'next/link';
import { usePathname, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { ApiError } from '@/components/api/client';
import { ChangesTab } from '@/components/changes/changes-tab';
import { SessionRequests } from '@/components/inbox/session-requests';
import { ButtonLink } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import { revealHidden } from '@/components/ui/hidden-characters';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { TabPanel, Tabs } from '@/components/ui/tabs';
import type { SessionView } from '@/server/console/sessions/schemas';
import { Activity } from './activity/activity';
import { GuardrailsTab } from './guardrails-tab';
import { useSession } from './hooks';
import { SessionActions } from './session-actions';
import { SessionDetails } from './session-details';
import { SessionNotices } from './session-notices';
import { SessionPorts } from './session-ports';
import { DoingNowNote, DryRunBadge, StateBadge } from './status';
import { ShellTab } from './terminal/shell-tab';
import { Terminal } from './terminal/terminal';

const BACK = { href: '/sessions', label: 'Sessions' };

const TABS: { value: string; label: string; Panel: (props: { session: SessionView }) => ReactNode }[] = [
  { value: 'terminal', label: 'Terminal', Panel: Terminal },
  { value: 'shell', label: 'Shell', Panel: ShellTab },
  { value: 'activity', label: 'Activity', Panel: Activity },
  { value: 'changes', label: 'Changes', Panel: ChangesTab },
  { value: 'guardrails', label: 'Guardrails', Panel: GuardrailsTab },
];

export function SessionScreen(): ReactNode {
  const query = useSession(usePathname().split('/')[2] ?? '');
  const gone = query.error instanceof ApiError && query.error.code === 'not_found';
  if (query.data && !gone) return <Session key={query.data.id} session={query.data} />;
  return (
    <Page title="Session" back={BACK} width="full">
      {gone ? (
        <EmptyState
          icon={SearchX}
          title="No such session"
          action={<ButtonLink href="/sessions">All sessions</ButtonLink>}
        >
          It was deleted long ago, or it is someone else’s.
        </EmptyState>
      ) : (
        <QueryState query={query}>{() => null}</QueryState>
      )}
    </Page>
  );
}

function Session({ session }: { session: SessionView }): ReactNode {
  const asked = useSearchParams().get('tab');
  const tab = TABS.find(({ value }) => value === asked)?.value ?? 'terminal';
  return (
    <Page
      title={revealHidden(session.name)}
      back={BACK}
      width="full"
      className="gap-3! md:py-5!"
      badges={
        <>
          <StateBadge session={session} />
          {session.dryRun && <DryRunBadge />}
        </>
      }
      actions={<SessionActions session={session} />}
    >
      <div className="-mt-2 space-y-1">
        <SessionDetails session={session} />
        <div className="flex items-center gap-2">
          <DoingNowNote note={session.doingNow} wrap={session.endedAt !== null} />
          {session.doingNow.block && tab !== 'activity' && (
            <Link
              href={`/sessions/${session.id}?tab=activity&show=Blocks`}
              prefetch={false}
              replace
              className="link shrink-0"
            >
              Why?
            </Link>
          )}
        </div>
      </div>
      {!session.endedAt && session.projectName && <SessionPorts sessionId={session.id} />}
      <SessionNotices session={session} />
      <SessionRequests sessionId={session.id} />
      <Tabs
        label="Session"
        tabs={TABS.filter(({ value }) => session.projectName || value === 'terminal')}
        value={tab}
        onValueChange={(value) => history.replaceState(null, '', `?tab=${value}`)}
        className="flex-1"
      >
        {TABS.map(({ value, Panel }) => (
          <TabPanel key={value} value={value} className="flex flex-col gap-3">
            <Panel session={session} />
          </TabPanel>
        ))}
      </Tabs>
    </Page>
  );
}
