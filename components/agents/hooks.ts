import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import { api, call } from '@/components/api/client';
import type { AgentView } from '@/server/console/agents/schemas';

export function useAgents(): UseQueryResult<AgentView[]> {
  return useQuery({ queryKey: ['agents'], queryFn: async () => (await call(api.agents.$get())).items });
}

export function useInstallAgent(id: string): UseMutationResult<unknown, Error, 'tested' | 'latest'> {
  return useMutation({
    mutationFn: (version) => call(api.agents[':id'].install.$post({ param: { id }, json: { version } })),
  });
}
