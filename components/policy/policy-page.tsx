import type { ReactNode } from 'react';
import { Badge, Page, QueryState } from '@/components/ui';
import type { Catalog } from '@/server/console/policy/schemas';
import { HistoryButton } from './draft/history';
import { UnsavedBar } from './draft/unsaved-bar';
import type { Draft } from './draft/use-draft';
import { useCatalog } from './hooks';

interface PolicyPageProps<Content> {
  draft: Draft<Content>;
  description: string;
  actions?: ReactNode;
  /** Shown in the review of changes. */
  review?: ReactNode;
  children(content: Content, catalog: Catalog): ReactNode;
}

/** The frame of a page that edits a draft. */
export function PolicyPage<Content>({
  draft,
  description,
  actions,
  review,
  children,
}: PolicyPageProps<Content>): ReactNode {
  const catalog = useCatalog();
  const { spec, content, canEdit } = draft;
  return (
    <Page
      title={spec.title}
      description={description}
      badges={content && !canEdit && <Badge>Only owners can edit</Badge>}
      actions={
        <>
          <HistoryButton draft={draft} />
          {actions}
        </>
      }
    >
      <QueryState query={{ ...draft.saved, data: content }}>
        {(loaded) => <QueryState query={catalog}>{(names) => children(loaded, names)}</QueryState>}
      </QueryState>
      <UnsavedBar draft={draft}>{review}</UnsavedBar>
    </Page>
  );
}
