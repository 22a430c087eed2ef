'use client';

import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { formatUsd, WARNING_SHARE } from '@/common/usage';
import { useCan } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { type BudgetChoice, BudgetDialog } from './budget-dialog';
import { useBudgets } from './hooks';

export function BudgetsSection(): ReactNode {
  return (
    <Section
      title="Budgets"
      description="At 80% the person is told. At 100% a session waits until an owner raises the budget or stops it."
    >
      <QueryState query={useBudgets()}>
        {({ sessionUsd, personUsd, team, people }) => (
          <List>
            {team && <BudgetRow title="The team’s month" scope="team" {...team} />}
            <BudgetRow title="Each session" scope="session" usd={sessionUsd} />
            {team && <BudgetRow title="Each person’s month" scope="person" usd={personUsd} />}
            {people.map(({ id, name, ...budget }) => (
              <BudgetRow key={id} title={`${name}’s month`} scope="person" subjectId={id} {...budget} />
            ))}
          </List>
        )}
      </QueryState>
    </Section>
  );
}

function BudgetRow({ spentUsd, isOwn, ...budget }: BudgetChoice & { spentUsd?: number; isOwn?: boolean }): ReactNode {
  const [isEditing, setEditing] = useState(false);
  const { title, usd } = budget;
  const amount = usd === null ? 'No budget' : `${formatUsd(usd)}${isOwn ? ', set for this person' : ''}`;
  return (
    <Row>
      <RowText title={title}>
        {amount}
        {spentUsd !== undefined && ` · ${formatUsd(spentUsd)} spent at known prices`}
      </RowText>
      {usd !== null && spentUsd !== undefined && <SpentBar share={spentUsd >= usd ? 1 : spentUsd / usd} />}
      {useCan()('budgets.manage') && (
        <Button size="sm" aria-label={`Change: ${title}`} onClick={() => setEditing(true)}>
          Change
        </Button>
      )}
      {isEditing && <BudgetDialog {...budget} onClose={() => setEditing(false)} />}
    </Row>
  );
}

function SpentBar({ share }: { share: number }): ReactNode {
  return (
    <div aria-hidden className="h-1.5 w-16 overflow-hidden rounded-full bg-subtle sm:w-40">
      <div
        className={clsx('h-full', share >= WARNING_SHARE ? 'bg-guard' : 'bg-accent-solid')}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}
