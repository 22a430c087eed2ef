import { toast } from '@/components/ui/toast';

export interface StoredDraft<Content> {
  /** What was saved when the draft began. */
  base: { revision: number; content: Content };
  content: Content;
}

const drafts = new Map<string, StoredDraft<unknown> | null>();
const listeners = new Set<() => void>();

function notify(): void {
  for (const listener of listeners) listener();
}

// Another tab of the same person edits the same draft.
globalThis.addEventListener?.('storage', ({ key }) => {
  if (key === null) drafts.clear();
  else drafts.delete(key);
  notify();
});

export function subscribeToDrafts(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function readDraft<Content>(key: string): StoredDraft<Content> | null {
  if (!drafts.has(key)) {
    try {
      drafts.set(key, JSON.parse(localStorage.getItem(key) ?? 'null'));
    } catch {
      drafts.set(key, null);
    }
  }
  return drafts.get(key) as StoredDraft<Content> | null;
}

export function writeDraft<Content>(key: string, draft: StoredDraft<Content> | null): void {
  drafts.set(key, draft);
  notify();
  try {
    if (draft) localStorage.setItem(key, JSON.stringify(draft));
    else localStorage.removeItem(key);
  } catch {
    toast.error('This browser cannot store the draft. Save it before you reload.', { id: key });
  }
}
