import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { api, call } from '@/components/api/client';
import type { NewProject, ProjectView } from '@/server/console/projects/schemas';

export function useProjects(): UseQueryResult<ProjectView[]> {
  return useQuery({ queryKey: ['projects'], queryFn: async () => (await call(api.projects.$get())).items });
}

export function useAddProject(): UseMutationResult<{ id: string }, Error, NewProject> {
  return useMutation({ mutationFn: (json) => call(api.projects.$post({ json })) });
}
