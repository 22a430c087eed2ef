import { useCan, useMe } from '@/components/api/me';
import { useStored } from '@/components/browser/storage';
import type { Part } from '@/server/console/policy/schemas';

export interface StoredDraft<Content> {
  /** What was saved when the draft began. */
  base: { revision: number; content: Content };
  content: Content;
}

/** The signed-in person's unsaved edits to a page, and the key under which this browser keeps them. */
export function useStoredDraft<Content>(part: Part): { key: string; unsaved: StoredDraft<Content> | null } {
  const key = `agent-guard.draft.${useMe().data?.id}.${part}`;
  const stored = useStored<StoredDraft<Content>>(key);
  return { key, unsaved: useCan()('policy.save') ? stored : null };
}
