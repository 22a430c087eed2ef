import {
  replaceEqualDeep,
  type UseMutationOptions,
  type UseMutationResult,
  // biome-ignore lint/style/noRestrictedImports: this is the wrapper that the rule points to
  useMutation,
  useQueryClient,
} from '@tanstack/react-query';
import { useId } from 'react';

/**
 * A mutation that is not sent again while the same one is under way. Disabling its button is not enough: a second
 * click or key press can arrive before the page has been drawn again.
 */
export function useAction<Result, Input = void>(
  options: UseMutationOptions<Result, Error, Input>,
): UseMutationResult<Result, Error, Input> {
  const client = useQueryClient();
  const mutationKey = [useId()];
  const mutation = useMutation({ ...options, mutationKey });
  const isUnderWay = (input: unknown): boolean =>
    client.isMutating({ mutationKey, predicate: ({ state }) => replaceEqualDeep(input, state.variables) === input }) >
    0;
  return {
    ...mutation,
    mutate(...call) {
      if (!isUnderWay(call[0])) mutation.mutate(...call);
    },
  };
}
