import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { useTypingPause } from '@/components/browser/typing';
import type { Fault } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';
import type { PartSpec } from './draft/part';

export function useCatalog(): UseQueryResult<Catalog> {
  return useQuery({ queryKey: queryKeys.catalog, queryFn: () => call(api.policy.catalog.$get()) });
}

/** Asks the server about some input once typing pauses. Until `isCurrent`, the answer is for earlier input. */
export function useLiveAnswer<Input, Answer>(
  question: string,
  input: Input | undefined,
  ask: (input: Input) => Promise<Answer>,
): { answer?: Answer; error: Error | null; isCurrent: boolean } {
  const typed = input === undefined ? '' : JSON.stringify(input);
  const [settled, setSettled] = useState(typed);
  useTypingPause(typed, setSettled);
  const { data, error, isPlaceholderData } = useQuery({
    queryKey: [...queryKeys.policy, question, settled],
    queryFn: () => ask(JSON.parse(settled)),
    enabled: settled !== '',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (!typed || !settled) return { error: null, isCurrent: !typed };
  return { answer: data, error, isCurrent: typed === settled && !isPlaceholderData };
}

/** What would keep this content from being saved. */
export function useFaults<Content>(
  spec: PartSpec<Content>,
  content: Content | undefined,
): { faults: Fault[]; isCurrent: boolean } {
  const { answer, isCurrent } = useLiveAnswer(`${spec.part} faults`, content, spec.check);
  return { faults: answer?.faults ?? [], isCurrent: isCurrent && answer !== undefined };
}

/** The faults of one thing, by the rest of their path. */
export function faultsUnder(faults: Fault[], path: string): Map<string, string> {
  return new Map(
    faults
      .filter((fault) => `${fault.path}.`.startsWith(`${path}.`))
      .map((fault) => [fault.path.slice(path.length + 1), fault.message]),
  );
}
