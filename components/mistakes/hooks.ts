import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import type { Exceptions } from '@/common/analytics';
import { api, call } from '@/components/api/client';
import { offer, toast } from '@/components/ui/toast';
import type { Rule } from '@/guard/rules/schemas';
import type { CallRef, DisputeInput, HitRef } from '@/server/console/mistakes/schemas';
import type { Guardrails } from '@/server/console/policy/schemas';

export function useExceptions(hit: HitRef, guardrails: Guardrails | undefined): UseQueryResult<Exceptions> {
  return useQuery({
    queryKey: ['exceptions', hit],
    queryFn: () => call(api.mistakes.exception.$post({ json: { ...hit, guardrails } })),
    enabled: guardrails !== undefined,
    gcTime: 0,
  });
}

export function useRuleFromCall(): UseMutationResult<Rule, Error, CallRef> {
  return useMutation({
    mutationFn: (json) => call<Rule>(api.mistakes.rule.$post({ json })),
    onError: (error) => toast.error(error.message),
  });
}

export function useDispute(): UseMutationResult<unknown, Error, DisputeInput> {
  return useMutation({ mutationFn: (json) => call(api.mistakes.dispute.$post({ json })) });
}

/** For pages that do not show the draft themselves. */
export function useDraftToast(): (what: string) => void {
  const router = useRouter();
  return (what) =>
    offer(`${what} is in the draft, not yet saved.`, 'Review', () => router.push('/settings/guardrails'));
}
