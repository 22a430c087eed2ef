import { type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useMemo } from 'react';
import { queryKeys } from '@/common/query-keys';
import { useCan, useMe } from '@/components/api/me';
import { readStored, writeStored } from '@/components/browser/storage';
import { offer } from '@/components/ui/toast';
import type { RevisionView, Saved } from '@/server/console/policy/schemas';
import { sameItems } from './merge';
import type { PartSpec } from './part';
import { type StoredDraft, useStoredDraft } from './stored';

export interface Draft<Content> {
  spec: PartSpec<Content>;
  saved: UseQueryResult<Saved<Content>>;
  canEdit: boolean;
  /** The draft or, without one, what is saved. Undefined while it loads. */
  content?: Content;
  /** Null when nothing is unsaved. */
  unsaved: StoredDraft<Content> | null;
  /** A save of this page that the draft does not hold yet. */
  conflict?: RevisionView;
  edit(change: (content: Content) => Content): void;
  /** Starts again from what is saved now, and offers to undo that. */
  replace(content: Content | undefined, announcement: string): void;
  save(): Promise<number>;
}

/** One person's unsaved edits to a page. They stay in this browser until Save or Discard. */
export function useDraft<Content>(spec: PartSpec<Content>): Draft<Content> {
  const client = useQueryClient();
  const me = useMe().data;
  const canEdit = useCan()('policy.save');
  // A member's copy has no examples, and must not become a draft when they are made an owner.
  const queryKey = [...queryKeys.policy, spec.part, canEdit] as const;
  const saved = useQuery({ queryKey, queryFn: () => spec.load(), enabled: me !== undefined });
  const { key, unsaved } = useStoredDraft<Content>(spec.part);
  const read = (): StoredDraft<Content> | null => readStored(key);
  const newest = useMemo(() => saved.data && baseOf(spec, saved.data), [spec, saved.data]);
  const lastSave = saved.data?.saved;

  function put(base: StoredDraft<Content>['base'] | undefined, content: Content | undefined): void {
    const differs = base && content && !sameItems(spec.toItems(base.content), spec.toItems(content));
    writeStored(key, differs ? { base, content } : null);
  }

  return {
    spec,
    saved,
    canEdit,
    content: me && newest && (unsaved ?? newest).content,
    unsaved,
    conflict: unsaved && lastSave && lastSave.revision > unsaved.base.revision ? lastSave : undefined,
    edit(change) {
      const draft = read();
      if (canEdit && newest) put(draft?.base ?? newest, change((draft ?? newest).content));
    },
    replace(content, announcement) {
      const before = read();
      put(newest, content);
      offer(announcement, 'Undo', () => writeStored(key, before));
    },
    async save() {
      if (!unsaved) throw new Error('There is nothing to save.');
      const result = await spec.save(unsaved.content, unsaved.base.revision).catch(async (error: unknown) => {
        await client.invalidateQueries({ queryKey });
        throw error;
      });
      client.setQueryData(queryKey, result);
      // Another tab may have gone on editing meanwhile.
      const latest = read();
      put(baseOf(spec, result), latest === unsaved ? undefined : latest?.content);
      return result.revision;
    },
  };
}

function baseOf<Content>(spec: PartSpec<Content>, saved: Saved<Content>): StoredDraft<Content>['base'] {
  return { revision: saved.revision, content: spec.fromItems(spec.toItems(saved)) };
}
