'use client';

import { Check, Hand, Package, X } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { useAgentName } from '@/components/agents/hooks';
import { useCan } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Facts } from '@/components/ui/card';
import { Code, Untrusted } from '@/components/ui/code';
import { Textarea } from '@/components/ui/input';
import { formatDuration, useNow } from '@/components/ui/time';
import type { InboxItemOf } from '@/server/console/inbox/schemas';
import { CallInput } from './call-input';
import { useDecide } from './hooks';
import { ItemFrame } from './item-frame';
import { KeyHint } from './keyboard';
import { RuleHit } from './rule-hit';
import { useSettled } from './settled';

type Request = InboxItemOf<'approval'>;

const DECIDERS = { person: 'The session’s person, or an owner', members: 'Any member', owners: 'Owners only' };

export function RequestCard({ item }: { item: Request }): ReactNode {
  const waiting = item.status === 'open';
  const { call, hits, folderKnown, decidedBy, note, expiresAt } = item;
  const agentName = useAgentName()(item.session.agent);
  const can = useCan();
  const decide = useDecide(item.id);
  return (
    <ItemFrame
      item={item}
      icon={Hand}
      title={`${agentName} ${waiting ? 'asks' : 'asked'} to ${call.tool === 'Bash' ? 'run a command' : `use ${call.nativeTool ?? call.tool}`}`}
      clock={expiresAt && <TimeLeft until={expiresAt} />}
    >
      <CallInput call={call} />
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
          Folder: folderKnown ? <Code>{call.cwd}</Code> : `${agentName} does not report where a call runs`,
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

function TimeLeft({ until }: { until: string }): ReactNode {
  const left = Date.parse(until) - useNow();
  return <time dateTime={until}>{left < 1000 ? 'Expiring' : `${formatDuration(left)} left`}</time>;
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

function Decision({ item, decide }: { item: Request; decide: ReturnType<typeof useDecide> }): ReactNode {
  const [rejecting, setRejecting] = useState(false);
  const busy = decide.isPending || decide.isSuccess;
  if (!rejecting) {
    return (
      <Choices
        item={item}
        busy={busy}
        onApprove={(remember) => decide.mutate({ decision: 'approve', remember })}
        onReject={() => setRejecting(true)}
      />
    );
  }

  const leave = (form: HTMLFormElement | null): void => form?.closest('article')?.focus();
  const cancel = (form: HTMLFormElement | null): void => {
    leave(form);
    setRejecting(false);
  };
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        leave(event.currentTarget);
        decide.mutate({ decision: 'reject', note: `${new FormData(event.currentTarget).get('note')}` });
      }}
    >
      <Textarea
        name="note"
        aria-label="Note to the agent"
        placeholder="Tell the agent why, or what to do instead (optional)"
        rows={2}
        maxLength={2000}
        enterKeyHint="send"
        autoFocus
        onKeyDown={(event) => {
          if (event.key === 'Escape') cancel(event.currentTarget.form);
          if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          event.currentTarget.form?.requestSubmit();
        }}
      />
      <div className="flex justify-end gap-2 max-sm:*:flex-1">
        <Button onClick={(event) => cancel(event.currentTarget.form)}>Cancel</Button>
        <Button type="submit" variant="danger" loading={busy}>
          Send rejection
        </Button>
      </div>
    </form>
  );
}

interface ChoicesProps {
  item: Request;
  busy: boolean;
  onApprove: (remember: boolean) => void;
  onReject: () => void;
}

function Choices({ item, busy, onApprove, onReject }: ChoicesProps): ReactNode {
  const row = useRef<HTMLDivElement>(null);
  // A click or key meant for whatever was here a moment ago must not approve this.
  const settled = useSettled(row);
  const approval = (remember: boolean) => ({
    disabled: busy,
    'aria-disabled': !settled,
    onClick: () => settled && onApprove(remember),
  });
  return (
    <div ref={row} className="grid grid-cols-[2fr_3fr] gap-2 max-sm:*:h-11 sm:flex sm:justify-end">
      <Button icon={X} disabled={busy} data-key="r" onClick={onReject}>
        Reject <KeyHint>r</KeyHint>
      </Button>
      {item.rememberable && (
        <Button
          data-key="s"
          title="This exact call, in this folder, will not ask again in this session"
          className="max-sm:order-first max-sm:col-span-2"
          {...approval(true)}
        >
          Approve for the session <KeyHint>s</KeyHint>
        </Button>
      )}
      <Button variant="primary" icon={Check} data-key="a" {...approval(false)}>
        {item.aptPackages ? 'Approve and install' : 'Approve once'} <KeyHint>a</KeyHint>
      </Button>
    </div>
  );
}
