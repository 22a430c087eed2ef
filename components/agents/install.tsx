'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/components/api/me';
import { Button, Spinner } from '@/components/ui/button';
import { formatDuration, useNow } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import type { AgentView } from '@/server/console/agents/schemas';
import { useInstallAgent } from './hooks';

/** The buttons that install or update a CLI, or the progress of doing so. */
export function InstallControls({ agent }: { agent: AgentView }): ReactNode {
  const { install, installedVersion, testedVersion } = agent;
  const can = useCan();
  const start = useInstallAgent(agent.id);
  const begin = (version: 'tested' | 'latest') => () =>
    start.mutate(version, { onError: (error) => toast.error(error.message) });

  if (install && !install.error) return <Progress {...install} />;
  if (!can('agents.install')) return null;
  return (
    <div className="flex flex-wrap gap-2">
      {installedVersion !== testedVersion && (
        <Button
          variant={installedVersion ? 'secondary' : 'primary'}
          icon={Download}
          disabled={start.isPending}
          onClick={begin('tested')}
        >
          {installedVersion ? `Switch to ${testedVersion}` : 'Install'}
        </Button>
      )}
      {installedVersion && (
        <Button disabled={start.isPending} onClick={begin('latest')}>
          Update to latest
        </Button>
      )}
    </div>
  );
}

function Progress({ step, startedAt }: { step: string; startedAt: string }): ReactNode {
  const elapsed = Math.max(1000, useNow() - Date.parse(startedAt));
  return (
    <p className="flex min-h-8 min-w-0 items-center gap-2 text-muted">
      <Spinner />
      <span role="status" className="truncate">
        {step}
      </span>
      <span className="tabular-nums">{formatDuration(elapsed)}</span>
    </p>
  );
}
