import { type UseMutationResult, type UseQueryResult, useQuery } from '@tanstack/react-query';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import type { AgentView } from '@/server/console/agents/schemas';

export function useAgents(): UseQueryResult<AgentView[]> {
  return useQuery({ queryKey: queryKeys.agents, queryFn: async () => (await call(api.agents.$get())).items });
}

export function useInstallAgent(id: string): UseMutationResult<unknown, Error, 'tested' | 'latest'> {
  return useAction({
    mutationFn: (version) => call(api.agents[':id'].install.$post({ param: { id }, json: { version } })),
  });
}
