import { useSyncExternalStore } from 'react';
import { toast } from '@/components/ui/toast';

/** Parsed once, and still there for this page if the browser has no room for it. */
const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

function notify(): void {
  for (const listener of listeners) listener();
}

// Another tab has written.
globalThis.addEventListener?.('storage', ({ key }) => {
  if (key === null) values.clear();
  else values.delete(key);
  notify();
});

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function readStored<Value>(key: string): Value | null {
  if (!values.has(key)) {
    try {
      values.set(key, JSON.parse(localStorage.getItem(key) ?? 'null'));
    } catch {
      values.set(key, null);
    }
  }
  return values.get(key) as Value | null;
}

export function writeStored(key: string, value: unknown): void {
  values.set(key, value);
  notify();
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    toast.error('This browser cannot store your changes. Save them before you reload.', { id: key });
  }
}

/** A value kept in this browser, and the same in all its tabs. */
export function useStored<Value>(key: string): Value | null {
  return useSyncExternalStore(
    subscribe,
    () => readStored<Value>(key),
    () => null,
  );
}
