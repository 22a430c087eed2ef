import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { ValueKind } from '@/components/account/stored-values';
import { api, call } from '@/components/api/client';
import type { ProjectSetUp, ProjectView, RepositoryAccess } from '@/server/console/projects/schemas';

const one = api.projects[':id'];

export function useProjects(): UseQueryResult<ProjectView[]> {
  return useQuery({ queryKey: ['projects'], queryFn: async () => (await call(api.projects.$get())).items });
}

export interface Addition {
  name: string;
  repository?: string;
  /** Adds it only if this person's account can read it. */
  testAccess: boolean;
}

export function useAddProject(): UseMutationResult<Pick<RepositoryAccess, 'problem'>, Error, Addition> {
  return useMutation({
    async mutationFn({ testAccess, ...json }) {
      const { problem } = testAccess ? await call(api.projects.access.$post({ json })) : {};
      if (!problem) await call(api.projects.$post({ json }));
      return { problem };
    },
  });
}

export function useRemoveProject(id: string): UseMutationResult<unknown, Error, void> {
  return useMutation({ mutationFn: () => call(one.$delete({ param: { id } })) });
}

/** Asks the git server itself, each time that it is used. */
export function useAccess(project?: ProjectView): UseQueryResult<RepositoryAccess> {
  return useQuery({
    queryKey: ['access', project?.id],
    queryFn: () => call(one.access.$get({ param: { id: String(project?.id) } })),
    enabled: project?.source === 'remote',
    gcTime: 0,
  });
}

export function useSetUp(id: string): UseQueryResult<ProjectSetUp> {
  return useQuery({ queryKey: ['projects', id], queryFn: () => call(one['set-up'].$get({ param: { id } })) });
}

export function useSaveSetUpCommand(id: string): UseMutationResult<unknown, Error, string> {
  return useMutation({ mutationFn: (command) => call(one['set-up'].$put({ param: { id }, json: { command } })) });
}

export function projectValues(id: string, kind: 'variables' | 'files'): Pick<ValueKind, 'store' | 'remove'> {
  const route = one[kind][':name'];
  const param = (name: string): { id: string; name: string } => ({ id, name: encodeURIComponent(name) });
  return {
    store: (name, value) => call(route.$put({ param: param(name), json: { value } })),
    remove: (name) => call(route.$delete({ param: param(name) })),
  };
}
