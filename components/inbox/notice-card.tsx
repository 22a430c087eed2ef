'use client';

import {
  Check,
  Clock,
  Coins,
  Flag,
  Gauge,
  type LucideIcon,
  ShieldAlert,
  ShieldOff,
  TriangleAlert,
  Unplug,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { headlineOf } from '@/common/inbox-headline';
import { CONNECT_TOOL } from '@/common/policy/names';
import { adviseOnLimit, describeLimitReached } from '@/common/session-limits';
import { useCan } from '@/components/api/me';
import { WasWrongButton } from '@/components/mistakes/buttons';
import { Button } from '@/components/ui/button';
import { Facts } from '@/components/ui/card';
import { Command, Untrusted } from '@/components/ui/code';
import { describeSpending } from '@/components/usage/budget-card';
import type { InboxItem } from '@/server/console/inbox/schemas';
import { AllowCall } from './allow-call';
import { CallInput } from './call-input';
import { DuringCall } from './during';
import { useAcknowledge } from './hooks';
import { ItemFrame } from './item-frame';
import { KeyHint } from './keyboard';
import { RuleHit } from './rule-hit';

type Notice = Exclude<InboxItem, { kind: 'approval' | 'budget' }>;

const ICONS: Record<Notice['kind'], LucideIcon> = {
  block: ShieldAlert,
  budget_warning: Coins,
  unpriced_model: Coins,
  dispute: Flag,
  dispute_answered: Flag,
  guard_error: TriangleAlert,
  guard_silent: ShieldOff,
  interrupted: Unplug,
  limit: Gauge,
  unanswered: Clock,
};

/** An item that only needs to be seen. */
export function NoticeCard({ item }: { item: Notice }): ReactNode {
  const acknowledge = useAcknowledge(item.id);
  const can = useCan();
  const isReported = item.kind === 'block' && item.reported && !can('policy.save');
  return (
    <ItemFrame item={item} icon={ICONS[item.kind]} title={headlineOf(item)}>
      <Explanation item={item} />
      <div className="flex flex-wrap justify-end gap-2 empty:hidden max-sm:*:grow">
        {isReported && (
          <p className="flex items-center gap-1.5 text-muted">
            <Flag /> Reported to the owners
          </p>
        )}
        {!isReported && (item.kind === 'block' || item.kind === 'dispute') && (
          <WasWrongButton
            sessionId={item.sessionId}
            callId={item.callId}
            ruleId={item.hit.ruleId}
            label={item.kind === 'dispute' ? 'Make an exception' : undefined}
          />
        )}
        {item.kind === 'block' && <AllowCall item={item} />}
        {item.status === 'open' && (
          <Button icon={Check} data-key="e" loading={acknowledge.isPending} onClick={() => acknowledge.mutate()}>
            Acknowledge <KeyHint>e</KeyHint>
          </Button>
        )}
      </div>
    </ItemFrame>
  );
}

function Explanation({ item }: { item: Notice }): ReactNode {
  switch (item.kind) {
    case 'block':
      return (
        <>
          <CallInput call={item.call} />
          {item.call.tool === CONNECT_TOOL && <DuringCall during={item.during} />}
          <RuleHit hit={item.hit} />
        </>
      );
    case 'dispute':
      return (
        <>
          <p>{item.personName} says that this call should have passed.</p>
          <CallInput call={item.call} />
          <RuleHit hit={item.hit} />
          <Facts
            className="empty:hidden"
            facts={{ 'Their note': item.reason && <Untrusted>{item.reason}</Untrusted>, 'Closed because': item.note }}
          />
        </>
      );
    case 'dispute_answered':
      return (
        <>
          <CallInput call={item.call} />
          <p>
            {item.passes
              ? `${item.by} saved rules under which this call passes. A running session keeps its old rules until you restart it.`
              : `${item.by} closed your report on ${item.hit.ruleId}. The rule may still act on this call.`}
          </p>
        </>
      );
    case 'guard_error':
      return (
        <>
          <Command>{item.message}</Command>
          <p className="text-muted">
            {item.ruleId
              ? `The rule ${item.ruleId} was skipped. The other rules still decided.`
              : 'When the guard itself fails, the call runs unchecked. The session’s Activity shows when this was.'}
          </p>
        </>
      );
    case 'guard_silent':
      return (
        <p>
          The agent was paused, because its hook was not calling the guard. Open the session to see any call that ran
          unchecked, and restart it.
        </p>
      );
    case 'limit':
      return (
        <>
          <p>
            <Untrusted>{describeLimitReached(item)}</Untrusted>
          </p>
          <p className="text-muted">{adviseOnLimit(item)}</p>
        </>
      );
    case 'budget_warning':
      return <p>{describeSpending(item)} When it is all spent, the session waits for an owner to raise the budget.</p>;
    case 'unpriced_model':
      return (
        <p>
          The price of <Untrusted>{item.model}</Untrusted> is unknown, so no budget counts it. An owner can set its
          price on the Usage page.
        </p>
      );
    case 'interrupted':
      return <p>{item.reason} Open the session to resume it.</p>;
    case 'unanswered':
      return (
        <>
          <Command>{item.summary}</Command>
          <p className="text-muted">
            A request expired, so this session’s later ones are refused at once. It will wait for answers again when you
            acknowledge this or open its terminal. Done lists each call that did not run.
          </p>
        </>
      );
  }
}
