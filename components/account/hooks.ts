import { type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import type { AgentSignIn, GitView } from '@/server/console/account/schemas';
import type { NewValue, Secrecy, StoredName } from '@/server/console/vault/schemas';

const { variables, git, agents } = api.account;

export function useVariables(): UseQueryResult<StoredName[]> {
  return useQuery({ queryKey: queryKeys.variables, queryFn: async () => (await call(variables.$get())).items });
}

export function storeVariable(name: string, json: NewValue): Promise<unknown> {
  return call(variables[':name'].$put({ param: { name: encodeURIComponent(name) }, json }));
}

export function markVariable(name: string, json: Secrecy): Promise<unknown> {
  return call(variables[':name'].$patch({ param: { name }, json }));
}

export function removeVariable(name: string): Promise<unknown> {
  return call(variables[':name'].$delete({ param: { name } }));
}

export function useGit(): UseQueryResult<GitView> {
  return useQuery({ queryKey: queryKeys.git, queryFn: () => call(git.$get()) });
}

export function storeGitToken(server: string, { value, replaces }: NewValue): Promise<unknown> {
  return call(git.tokens.$post({ json: { server, token: value, replaces } }));
}

export function removeGitToken(origin: string): Promise<unknown> {
  return call(git.tokens[':origin'].$delete({ param: { origin: encodeURIComponent(origin) } }));
}

/** Never taken as fresh: a person signs in inside a terminal, of which nothing is announced. */
export function useSignIns(projectId?: string): UseQueryResult<AgentSignIn[]> {
  return useQuery({
    queryKey: [...queryKeys.signIns, projectId],
    queryFn: async () => (await call(agents.$get({ query: { projectId } }))).items,
    staleTime: 0,
  });
}

export function useSignInTerminal(): UseMutationResult<{ id: string }, Error, string> {
  const router = useRouter();
  return useAction({
    mutationFn: (agent) => call(agents.terminal.$post({ json: { agent } })),
    onSuccess: ({ id }) => router.push(`/sessions/${id}`),
  });
}

export function useHomeShell(): UseMutationResult<{ id: string }, Error, void> {
  const router = useRouter();
  return useAction({
    mutationFn: () => call(api.account.shell.$post()),
    onSuccess: ({ id }) => router.push(`/sessions/${id}`),
  });
}
