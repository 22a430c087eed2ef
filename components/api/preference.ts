import { useStored, writeStored } from '@/components/browser/storage';
import { useMe } from './me';

/** A choice of the signed-in person, kept in this browser. */
export function usePreference<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `agent-guard:${useMe().data?.id}:${name}`;
  return [useStored<Value>(key) ?? initial, (value) => writeStored(key, value)];
}
