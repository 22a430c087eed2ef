'use client';

import { Hand, Package } from 'lucide-react';
import type { ReactNode } from 'react';
import { nameOfAgent } from '@/common/agents';
import { CONNECT_TOOL, GIT_API_TOOL, PUSH_TOOL } from '@/common/policy/names';
import { useCan } from '@/components/api/me';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Facts } from '@/components/ui/card';
import { Code, Command, Untrusted } from '@/components/ui/code';
import { formatDuration, useNow } from '@/components/ui/time';
import type { InboxItemOf } from '@/server/console/inbox/schemas';
import { CallInput } from './call-input';
import { Decision } from './decision';
import { DuringCall } from './during';
import { shortFolder } from './folder';
import { useDecide } from './hooks';
import { ItemFrame } from './item-frame';
import { RuleHit } from './rule-hit';

type Request = InboxItemOf<'approval'>;

const DECIDERS = { person: 'The session’s person, or an owner', members: 'Any member', owners: 'Owners only' };

export function RequestCard({ item }: { item: Request }): ReactNode {
  const waiting = item.status === 'open';
  const { call, hits, folderKnown, decidedBy, note, expiresAt } = item;
  const agentName = nameOfAgent(item.session.agent);
  const can = useCan();
  const decide = useDecide(item.id);
  const isHost = call.tool === CONNECT_TOOL;
  return (
    <ItemFrame
      item={item}
      icon={Hand}
      title={`${agentName} ${waiting ? 'asks' : 'asked'} to ${whatItDoes(call)}`}
      clock={expiresAt && <TimeLeft until={expiresAt} />}
    >
      <CallInput call={call} />
      {isHost && <DuringCall during={item.during} />}
      {item.commits && <Commits list={item.commits} isEarly={call.tool === 'Bash'} />}
      {item.aptPackages && <AptNote item={item} packages={item.aptPackages} />}
      {hits.map((hit) => (
        <RuleHit key={hit.ruleId} hit={hit} />
      ))}
      {hits.length === 0 && (
        <p className="text-muted">
          This is {agentName}’s own permission prompt. It also shows in the terminal, and the first answer counts.
        </p>
      )}
      <Facts
        facts={{
          Folder:
            !isHost &&
            (folderKnown ? (
              <Code>{shortFolder(call.cwd, item.session.home)}</Code>
            ) : (
              `${agentName} does not report where a call runs`
            )),
          'Sub-agent': call.subagent && <Untrusted>{call.subagent}</Untrusted>,
          'Who decides': decidedBy && DECIDERS[decidedBy],
          Note: note && <Untrusted>{note}</Untrusted>,
        }}
      />
      <ErrorCallout error={decide.error} />
      {waiting && can('request.decide', item) && <Decision item={item} decide={decide} />}
      {waiting && !can('request.decide', item) && <p className="text-muted">Waiting for an owner to decide.</p>}
    </ItemFrame>
  );
}

function whatItDoes({ tool, nativeTool }: Request['call']): string {
  if (tool === CONNECT_TOOL) return 'connect to a host';
  if (tool === PUSH_TOOL) return 'push';
  if (tool === GIT_API_TOOL) return 'change something on the git host';
  return tool === 'Bash' ? 'run a command' : `use ${nativeTool ?? tool}`;
}

/** A command may commit more before it pushes. */
function Commits({ list, isEarly }: { list: string; isEarly: boolean }): ReactNode {
  return (
    <div className="min-w-0 space-y-1.5">
      <p className="text-muted text-xs">{isEarly ? 'Commits so far' : 'Commits'}</p>
      <Command>{list}</Command>
    </div>
  );
}

function TimeLeft({ until }: { until: string }): ReactNode {
  const left = Date.parse(until) - useNow();
  // Of one width, or each tick could wrap the title and move the buttons.
  return (
    <time dateTime={until} className="inline-block w-14 text-right">
      {left < 1000 ? 'Expiring' : `${formatDuration(left)} left`}
    </time>
  );
}

function AptNote({ item: { status, installed }, packages }: { item: Request; packages: string[] }): ReactNode {
  if (status === 'approved') return <Callout icon={Package}>{installed ?? 'Installing…'}</Callout>;
  if (status !== 'open') return null;
  return (
    <Callout tone="accent" icon={Package} title="Approving installs this for the whole machine, as root">
      <p>
        Agent Guard itself will install <Code>{packages.join(' ')}</Code> with apt. The command above will not run: the
        agent is told the result, and to run the rest again.
      </p>
    </Callout>
  );
}
