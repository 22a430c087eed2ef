import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { Catalog } from '@/server/console/policy/schemas';
import { HistoryButton } from './draft/history';
import { UnsavedBar } from './draft/unsaved-bar';
import type { Draft } from './draft/use-draft';
import { useCatalog } from './hooks';

interface PolicyScreenProps<Content> {
  draft: Draft<Content>;
  description: string;
  actions?: ReactNode;
  children(content: Content, catalog: Catalog): ReactNode;
}

/** The frame of a page that edits a draft. */
export function PolicyScreen<Content>({
  draft,
  description,
  actions,
  children,
}: PolicyScreenProps<Content>): ReactNode {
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
      <UnsavedBar draft={draft} />
    </Page>
  );
}
