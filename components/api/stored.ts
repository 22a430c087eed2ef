import { useMemo, useSyncExternalStore } from 'react';
import { useMe } from './me';

function subscribe(changed: () => void): () => void {
  addEventListener('storage', changed);
  return () => removeEventListener('storage', changed);
}

/** A preference of the signed-in person, kept in this browser. */
export function useStored<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `agent-guard:${useMe().data?.id}:${name}`;
  const text = useSyncExternalStore(
    subscribe,
    () => localStorage.getItem(key),
    () => null,
  );
  const stored = useMemo(() => text && JSON.parse(text), [text]);
  const store = (value: Value): void => {
    localStorage.setItem(key, JSON.stringify(value));
    // Browsers tell only the other tabs.
    dispatchEvent(new Event('storage'));
  };
  return [stored ?? initial, store];
}
