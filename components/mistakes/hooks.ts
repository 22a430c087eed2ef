import { type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { Exceptions } from '@/common/analytics';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { offer, toast } from '@/components/ui/toast';
import type { Rule } from '@/guard/rules/schemas';
import type { CallRef, HitRef } from '@/server/console/mistakes/schemas';
import type { Guardrails } from '@/server/console/policy/schemas';

export function useExceptions(hit: HitRef, guardrails: Guardrails | undefined): UseQueryResult<Exceptions> {
  return useQuery({
    queryKey: [...queryKeys.exceptions, hit],
    queryFn: () => call(api.mistakes.exception.$post({ json: { ...hit, guardrails } })),
    enabled: guardrails !== undefined,
    gcTime: 0,
  });
}

export function useRuleFromCall(): UseMutationResult<Rule, Error, CallRef> {
  return useAction({
    mutationFn: (json) => call<Rule>(api.mistakes.rule.$post({ json })),
    onError: (error) => toast.error(error.message),
  });
}

/** For pages that do not show the draft themselves. */
export function useDraftToast(): (what: string) => void {
  const router = useRouter();
  return (what) =>
    offer(`${what} is in the draft, not yet saved.`, 'Review', () => router.push('/settings/guardrails'));
}
