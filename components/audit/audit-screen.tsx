'use client';

import { Download, ScrollText, ShieldCheck } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { counted } from '@/common/text';
import { Button } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Code } from '@/components/ui/code';
import { CopyButton } from '@/components/ui/copy-button';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { QueryState, Skeleton } from '@/components/ui/query-state';
import { VirtualList } from '@/components/ui/virtual-list';
import type { Verification } from '@/server/console/audit/schemas';
import { Entry } from './entry';
import { Filters, filterOf } from './filters';
import { useAudit, useHead, useVerify } from './hooks';

export function AuditScreen(): ReactNode {
  const params = useSearchParams();
  const filter = filterOf(params);
  const isFiltered = Object.keys(filter).length > 0;
  const { query, loadOlder } = useAudit(filter);
  const head = useHead().data;
  const verify = useVerify();
  const [openId, setOpenId] = useState<number>();
  const actions = head && (
    <>
      <Button icon={Download} onClick={() => location.assign(`/api/audit/export?${new URLSearchParams(filter)}`)}>
        {isFiltered ? 'Export these' : 'Export'}
      </Button>
      <Button icon={ShieldCheck} loading={verify.isPending} onClick={() => verify.mutate()}>
        Verify
      </Button>
    </>
  );
  const empty = (
    <EmptyState icon={ScrollText} title="No entry matches">
      Try another search, or fewer filters.
    </EmptyState>
  );
  return (
    <Page
      title="Audit"
      description="Verdicts, decisions, saves, launches and changes to people. Each entry holds the hash of the one before."
      actions={actions}
    >
      <ErrorCallout error={verify.error} />
      {verify.data && <Verdict result={verify.data} />}
      {head && (
        <div className="flex items-center gap-3 rounded-lg border bg-surface px-4 py-2.5">
          <div className="min-w-0 flex-1 space-y-1">
            <p className="text-muted text-xs">
              Head hash, after {counted(head.entries, 'entry', 'entries')}. Keep a copy elsewhere. To prove later that
              none of them was rewritten, run Verify and search for the copy.
            </p>
            <Code truncate>{head.head}</Code>
          </div>
          <CopyButton text={head.head} aria-label="Copy the head hash" />
        </div>
      )}
      <div className="flex flex-col gap-3">
        {head && <Filters params={params} />}
        <QueryState query={query}>
          {({ items, next }) => {
            if (items.length === 0) return next ? <Skeleton /> : empty;
            return (
              <VirtualList label="Audit entries" items={items} rowHeight={41} onNearEnd={loadOlder}>
                {(entry) => (
                  <Entry
                    entry={entry}
                    isOpen={entry.id === openId}
                    onToggle={() => setOpenId(entry.id === openId ? undefined : entry.id)}
                  />
                )}
              </VirtualList>
            );
          }}
        </QueryState>
      </div>
    </Page>
  );
}

function Verdict({ result }: { result: Verification }): ReactNode {
  if (result.intact) {
    return (
      <div role="status">
        <Callout tone="success" title="The chain is intact">
          Each of its {counted(result.entries, 'entry', 'entries')} fits the one before.
        </Callout>
      </div>
    );
  }
  const { id, at, summary } = result.entry;
  return (
    <Callout tone="danger" title={`The chain is broken at entry ${id}: ${result.reason}`}>
      <p>
        {new Date(at).toLocaleString()} · <Code>{summary}</Code>
      </p>
      <p>The entries before it are intact. Compare the rest with a backup or an earlier export.</p>
    </Callout>
  );
}
