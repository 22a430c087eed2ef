'use client';

import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Button } from '@/components/ui/button';
import { Kbd } from '@/components/ui/code';
import type { Catalog } from '@/server/console/policy/schemas';
import { useCatalog } from '../hooks';
import { ReviewDialog } from './review-dialog';
import type { StoredDraft } from './stored';
import type { Draft } from './use-draft';

interface BarProps<Content> {
  draft: Draft<Content>;
}

/** The last child of a Page. It shows nothing while there is no draft. */
export function UnsavedBar<Content>({ draft }: BarProps<Content>): ReactNode {
  const catalog = useCatalog().data;
  if (!draft.unsaved || !draft.content || !catalog) return null;
  return <Bar draft={draft} unsaved={draft.unsaved} catalog={catalog} />;
}

function Bar<Content>(props: BarProps<Content> & { unsaved: StoredDraft<Content>; catalog: Catalog }): ReactNode {
  const { draft, unsaved, catalog } = props;
  const { spec, conflict } = draft;
  const [isReviewing, setReviewing] = useState(false);
  const changes = useMemo(() => spec.compare(unsaved.base.content, unsaved.content, catalog), [spec, unsaved, catalog]);
  // Tab reaches the bar only after every rule in the list.
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!document.querySelector('[role=dialog]')) setReviewing(true);
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
  return (
    <section
      aria-label="Unsaved changes"
      className="sticky bottom-[calc(var(--tab-bar)+0.75rem)] z-10 mt-auto flex animate-rise items-center gap-2 rounded-lg border border-accent bg-accent-soft py-2.5 pr-3 pl-4 shadow-xl"
    >
      <div role="status" className="min-w-0 flex-1">
        <p className="font-medium">Unsaved changes</p>
        <p className="text-muted text-xs">
          {conflict ? `${conflict.author} saved ${spec.title} meanwhile` : `${changes.length} in ${spec.title}`}
        </p>
      </div>
      <Button onClick={() => draft.replace(undefined, 'The draft was discarded.')}>Discard</Button>
      <Button variant="primary" aria-keyshortcuts="Control+S Meta+S" onClick={() => setReviewing(true)}>
        Save
        <span aria-hidden className="flex not-pointer-fine:hidden">
          <Kbd>Ctrl S</Kbd>
        </span>
      </Button>
      {isReviewing && <ReviewDialog {...props} changes={changes} onClose={() => setReviewing(false)} />}
    </section>
  );
}
