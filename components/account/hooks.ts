import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { api, call } from '@/components/api/client';
import type { AgentSignIn, GitAuthor, GitView } from '@/server/console/account/schemas';
import type { StoredName } from '@/server/console/vault/schemas';

const { variables, git, agents } = api.account;

export function useVariables(): UseQueryResult<StoredName[]> {
  return useQuery({ queryKey: ['account', 'variables'], queryFn: async () => (await call(variables.$get())).items });
}

export function storeVariable(name: string, value: string): Promise<unknown> {
  return call(variables[':name'].$put({ param: { name: encodeURIComponent(name) }, json: { value } }));
}

export function removeVariable(name: string): Promise<unknown> {
  return call(variables[':name'].$delete({ param: { name } }));
}

export function useGit(): UseQueryResult<GitView> {
  return useQuery({ queryKey: ['account', 'git'], queryFn: () => call(git.$get()) });
}

export function useSaveGitAuthor(): UseMutationResult<unknown, Error, GitAuthor> {
  return useMutation({ mutationFn: (json) => call(git.author.$put({ json })) });
}

export function storeGitToken(server: string, token: string): Promise<unknown> {
  return call(git.tokens.$post({ json: { server, token } }));
}

export function removeGitToken(origin: string): Promise<unknown> {
  return call(git.tokens[':origin'].$delete({ param: { origin: encodeURIComponent(origin) } }));
}

/** Never taken as fresh: a person signs in inside a terminal, of which nothing is announced. */
export function useSignIns(projectId?: string): UseQueryResult<AgentSignIn[]> {
  return useQuery({
    queryKey: ['account', 'agents', projectId],
    queryFn: async () => (await call(agents.$get({ query: { projectId } }))).items,
    staleTime: 0,
  });
}

export function useSignInTerminal(): UseMutationResult<{ id: string }, Error, string> {
  const router = useRouter();
  return useMutation({
    mutationFn: (agent) => call(agents.terminal.$post({ json: { agent } })),
    onSuccess: ({ id }) => router.push(`/sessions/${id}`),
  });
}
