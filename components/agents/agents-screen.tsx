'use client';

import type { ReactNode } from 'react';
import { useCan } from '@/components/api/me';
import { Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { List, Row, RowText } from '@/components/ui/card';
import { Command } from '@/components/ui/code';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { AgentView } from '@/server/console/agents/schemas';
import { useAgents } from './hooks';
import { InstallControls } from './install';

export function AgentsScreen(): ReactNode {
  const can = useCan();
  return (
    <Page
      title="Agents"
      width="narrow"
      description={`The CLIs that everyone’s account can run. ${
        can('agents.install') ? 'An update applies to new sessions.' : 'Only owners can install or update them.'
      }`}
    >
      <QueryState query={useAgents()}>
        {(agents) => (
          <List>
            {agents.map((agent) => (
              <AgentRow key={agent.id} agent={agent} />
            ))}
          </List>
        )}
      </QueryState>
    </Page>
  );
}

function AgentRow({ agent }: { agent: AgentView }): ReactNode {
  const { name, npmPackage, installedVersion, testedVersion, install } = agent;
  const untested = installedVersion && installedVersion !== testedVersion;
  const badge = installedVersion ? (
    <Badge tone={untested ? 'neutral' : 'success'}>
      {installedVersion} · {untested ? 'not tested' : 'tested'}
    </Badge>
  ) : (
    <Badge>Not installed</Badge>
  );
  return (
    <Row className="flex-wrap py-3.5 *:first:basis-56">
      <RowText
        title={
          <>
            {name} {badge}
          </>
        }
      >
        <span className="font-mono">{npmPackage}</span>
        {installedVersion !== testedVersion && ` · the guard is tested with ${testedVersion}`}
        {!agent.namesSubagents && <p>It does not name its sub-agents, so rules for one sub-agent do not apply.</p>}
        {untested && <p>Hooks can change between versions. A session whose hook stays silent will say so.</p>}
      </RowText>
      <InstallControls agent={agent} />
      {install?.error && (
        <Callout tone="danger" title="The install failed" className="w-full">
          <Command>{install.error}</Command>
        </Callout>
      )}
    </Row>
  );
}
