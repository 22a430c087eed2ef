'use client';

import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { findManifest, nameOfAgent } from '@/common/agents';
import { formatCost, formatTokens } from '@/common/usage';
import { SessionSandbox } from '@/components/sandbox/session-sandbox';
import type { SessionView } from '@/server/console/sessions/schemas';
import { rulesName } from './status';

const KEY_NAMES = { person: 'own key', project: 'project’s key', team: 'team’s key' };

/** Whose session it is and how it runs. A phone folds some away, as its terminal needs the room. */
export function SessionDetails({ session }: { session: SessionView }): ReactNode {
  const { personName, projectName, agent, model, branch, account, revision, readOnlyDb, usage } = session;
  const agentName = nameOfAgent(agent);
  const [unfolded, setUnfolded] = useState(false);
  const extra = unfolded ? undefined : 'max-md:hidden';
  return (
    <p className="wrap-anywhere flex flex-wrap gap-x-1.5 text-muted text-xs leading-5 *:not-last:after:ml-1.5 *:not-last:after:content-['·']">
      <span>{personName}</span>
      {projectName && <span>{projectName}</span>}
      {projectName && <span>{model ? `${agentName} (${model})` : agentName}</span>}
      {session.keyOwner && <span className={extra}>{KEY_NAMES[session.keyOwner]}</span>}
      {!session.keyOwner && projectName && account && findManifest(agent)?.cli && (
        <span title="This agent uses a login and no stored key, so its tokens are not counted.">not metered</span>
      )}
      {usage.requests > 0 && (
        <span>
          {formatTokens(usage.inputTokens)} tokens in, {formatTokens(usage.outputTokens)} out, cost {formatCost(usage)}
        </span>
      )}
      {readOnlyDb && <span>read-only database</span>}
      {account && projectName && <SessionSandbox session={session} />}
      {projectName && (
        <span className={extra}>
          branch <span className="font-mono">{branch}</span>
        </span>
      )}
      {account && (
        <span className={extra}>
          Linux account <span className="font-mono">{account}</span>
        </span>
      )}
      <span className={clsx(extra, 'md:after:hidden')}>{rulesName(revision)}</span>
      <button type="button" aria-expanded={unfolded} className="link md:hidden" onClick={() => setUnfolded(!unfolded)}>
        {unfolded ? 'less' : 'more'}
      </button>
    </p>
  );
}
