import { type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import type { ValueKind } from '@/components/account/value-kind';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import type {
  LimitsChange,
  ProjectSetUp,
  ProjectView,
  RepositoryAccess,
  SetUpCommandChange,
} from '@/server/console/projects/schemas';

const one = api.projects[':id'];

export function useProjects(): UseQueryResult<ProjectView[]> {
  return useQuery({ queryKey: queryKeys.projects, queryFn: async () => (await call(api.projects.$get())).items });
}

interface Addition {
  name: string;
  repository?: string;
  /** Adds it only if this person's account can read it. */
  testAccess: boolean;
}

export async function addProject({ testAccess, ...json }: Addition): Promise<Pick<RepositoryAccess, 'problem'>> {
  const { problem } = testAccess ? await call(api.projects.access.$post({ json })) : {};
  if (!problem) await call(api.projects.$post({ json }));
  return { problem };
}

export function useRemoveProject(id: string): UseMutationResult<unknown, Error, void> {
  return useAction({ mutationFn: () => call(one.$delete({ param: { id } })) });
}

/** Asks the git server itself, each time that it is used. */
export function useAccess(project?: ProjectView): UseQueryResult<RepositoryAccess> {
  return useQuery({
    queryKey: [...queryKeys.repositoryAccess, project?.id],
    queryFn: () => call(one.access.$get({ param: { id: String(project?.id) } })),
    enabled: project?.source === 'remote',
    gcTime: 0,
  });
}

export function useSetUp(id: string): UseQueryResult<ProjectSetUp> {
  return useQuery({
    queryKey: [...queryKeys.projects, id],
    queryFn: () => call(one['set-up'].$get({ param: { id } })),
  });
}

export function saveSetUpCommand(id: string, json: SetUpCommandChange): Promise<unknown> {
  return call(one['set-up'].$put({ param: { id }, json }));
}

export function saveLimits(id: string, json: LimitsChange): Promise<unknown> {
  return call(one.limits.$put({ param: { id }, json }));
}

/** Takes the folders as a form has them, one on each line. */
export function saveLeaveOut(id: string, text: string, replaces: string): Promise<unknown> {
  const linesOf = (lines: string): string[] => lines.split('\n').flatMap((line) => line.trim() || []);
  const json = { folders: linesOf(text), replaces: { folders: linesOf(replaces).join('\n') } };
  return call(one['leave-out'].$put({ param: { id }, json }));
}

/** Takes the ports as a form has them. The server refuses what is no port. */
export function saveServices(id: string, text: string, replaces: string): Promise<unknown> {
  const ports = (text.match(/[^\s,]+/g) ?? []).map(Number);
  return call(one.services.$put({ param: { id }, json: { ports, replaces: { ports: replaces } } }));
}

export function projectValues(id: string, kind: 'variables' | 'files'): Pick<ValueKind, 'store' | 'mark' | 'remove'> {
  const route = one[kind][':name'];
  const param = (name: string): { id: string; name: string } => ({ id, name: encodeURIComponent(name) });
  return {
    store: (name, json) => call(route.$put({ param: param(name), json })),
    mark: (name, json) => call(route.$patch({ param: param(name), json })),
    remove: (name) => call(route.$delete({ param: param(name) })),
  };
}
