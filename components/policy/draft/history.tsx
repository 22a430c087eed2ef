import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { ChevronRight, History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List, Row, RowButton, RowText } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/time';
import { useCatalog } from '../hooks';
import { ChangeList } from './change-list';
import type { Draft } from './use-draft';

interface HistoryProps<Content> {
  draft: Draft<Content>;
  onClose(): void;
}

export function HistoryButton<Content>({ draft }: { draft: Draft<Content> }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={History} onClick={() => setOpen(true)}>
        <span className="max-sm:sr-only">History</span>
      </Button>
      {isOpen && <HistoryDialog draft={draft} onClose={() => setOpen(false)} />}
    </>
  );
}

function HistoryDialog<Content>({ draft, onClose }: HistoryProps<Content>): ReactNode {
  const { part, title } = draft.spec;
  const [opened, setOpened] = useState<number>();
  const history = useInfiniteQuery({
    queryKey: [...queryKeys.policy, 'revisions', part],
    queryFn: ({ pageParam: cursor }) => call(api.policy.revisions.$get({ query: { part, cursor } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  const description = 'Every save is kept. Guardrails, Tool approvals and Network share one sequence of numbers.';
  return (
    <Dialog size="lg" title={`History of ${title}`} {...{ description, onClose }}>
      <QueryState query={history}>
        {(revisions) =>
          revisions.length === 0 ? (
            <EmptyState icon={History} title="Nothing has been saved yet">
              This page is as it was installed. Each save will be listed here.
            </EmptyState>
          ) : (
            <List>
              {revisions.map(({ revision, summary, author, savedAt }, index) => (
                <Row key={revision}>
                  <RowText title={<RowButton onClick={() => setOpened(revision)}>Revision {revision}</RowButton>}>
                    {author}, <RelativeTime time={savedAt} /> · {summary}
                  </RowText>
                  {index === 0 && <Badge tone="success">In force</Badge>}
                  <ChevronRight className="text-muted" />
                </Row>
              ))}
              {!history.hasNextPage && (
                <Row>
                  <RowText title={<RowButton onClick={() => setOpened(0)}>As installed</RowButton>} />
                  <ChevronRight className="text-muted" />
                </Row>
              )}
            </List>
          )
        }
      </QueryState>
      {history.hasNextPage && (
        <Button loading={history.isFetchingNextPage} onClick={() => history.fetchNextPage()}>
          Show older
        </Button>
      )}
      {opened !== undefined && (
        <RevisionDialog {...{ draft, onClose }} revision={opened} onBack={() => setOpened(undefined)} />
      )}
    </Dialog>
  );
}

function RevisionDialog<Content>(props: HistoryProps<Content> & { revision: number; onBack(): void }): ReactNode {
  const { draft, revision, onBack, onClose } = props;
  const { part, load, compare, fromItems, toItems } = draft.spec;
  const catalog = useCatalog().data;
  const versions = useQuery({
    queryKey: [...queryKeys.policy, 'revision', part, revision],
    queryFn: () => Promise.all([load(Math.max(0, revision - 1)), load(revision)]),
  });
  const name = revision === 0 ? 'As installed' : `Revision ${revision}`;

  function loadAsDraft(content: Content): void {
    draft.replace(fromItems(toItems(content)), `${name}: loaded as your draft.`);
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onBack}>Back</Button>
      {draft.canEdit && versions.data && (
        <Button variant="primary" onClick={() => loadAsDraft(versions.data[1])}>
          {draft.unsaved ? 'Load in place of my draft' : 'Load as draft'}
        </Button>
      )}
    </>
  );
  const description = revision === 0 ? 'The defaults, before the first save.' : 'What this save changed.';
  const hint = draft.canEdit ? ' To go back to it, load it as a draft and save.' : '';
  return (
    <Dialog size="lg" title={name} description={description + hint} footer={footer} onClose={onBack}>
      <QueryState query={versions}>
        {([before, after]) => catalog && revision > 0 && <ChangeList changes={compare(before, after, catalog)} />}
      </QueryState>
    </Dialog>
  );
}
