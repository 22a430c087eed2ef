'use client';

import { Coins } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { headlineOf } from '@/common/inbox-headline';
import { formatUsd } from '@/common/usage';
import { useCan } from '@/components/api/me';
import { ItemFrame } from '@/components/inbox/item-frame';
import { useStop } from '@/components/sessions/hooks';
import { Button } from '@/components/ui/button';
import type { InboxItemOf } from '@/server/console/inbox/schemas';
import { BudgetDialog } from './budget-dialog';

export function describeSpending(item: InboxItemOf<'budget' | 'budget_warning'>): string {
  const spent = `has spent ${formatUsd(item.spentUsd)} of ${formatUsd(item.usd)}`;
  if (item.scope === 'session') return `This session ${spent}.`;
  return `${item.scope === 'team' ? 'The team' : item.personName} ${spent} this month.`;
}

/** A session that waits at a budget. The card closes when the session goes on, or ends. */
export function BudgetCard({ item }: { item: InboxItemOf<'budget'> }): ReactNode {
  const [isRaising, setRaising] = useState(false);
  const stop = useStop(item.sessionId);
  const canRaise = useCan()('budgets.manage');
  const { scope, usd, spentUsd } = item;
  const isOpen = item.status === 'open';
  return (
    <ItemFrame item={item} icon={Coins} title={headlineOf(item)}>
      <p>
        {describeSpending(item)} {isOpen && 'The agent is paused, and goes on when an owner raises the budget.'}
      </p>
      {isOpen && (
        <div className="flex flex-wrap justify-end gap-2 max-sm:*:grow">
          <Button loading={stop.isPending} onClick={() => stop.mutate()}>
            Stop the session
          </Button>
          {canRaise && (
            <Button variant="primary" onClick={() => setRaising(true)}>
              Raise the budget
            </Button>
          )}
        </div>
      )}
      {isOpen && isRaising && (
        <BudgetDialog
          title={`Raise ${{ session: 'this session', person: item.personName, team: 'the team' }[scope]}’s budget`}
          subjectId={{ session: item.sessionId, person: item.personId, team: undefined }[scope]}
          scope={scope}
          usd={usd}
          above={spentUsd}
          onClose={() => setRaising(false)}
        />
      )}
    </ItemFrame>
  );
}
