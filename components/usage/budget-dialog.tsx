'use client';

import { type ReactNode, useRef } from 'react';
import type { BudgetScope } from '@/common/usage';
import { api, call, isConflict } from '@/components/api/client';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { DollarsField, typedDollars } from './dollars-field';

export interface BudgetChoice {
  title: string;
  scope: BudgetScope;
  subjectId?: string;
  /** The amount in force. */
  usd: number | null;
}

interface BudgetDialogProps extends BudgetChoice {
  /** For a raise: what has been spent, which the new amount must exceed. */
  above?: number;
  onClose(): void;
}

export function BudgetDialog({ title, scope, subjectId, usd, above, onClose }: BudgetDialogProps): ReactNode {
  const isRaise = above !== undefined;
  const seen = useRef<number | null | undefined>(usd);
  const form = useForm({
    defaultValues: { usd: String(isRaise ? Math.floor(above * 1.5) + 1 : (usd ?? '')) },
    send: (typed) =>
      call(
        api.budgets.$put({ json: { scope, subjectId, usd: typedDollars(typed.usd), replaces: seen.current } }),
      ).catch((error: unknown) => {
        // The refusal names the newer amount, so the next save is meant to replace it.
        if (isConflict(error)) seen.current = undefined;
        throw error;
      }),
    onSuccess: onClose,
  });
  const ifEmpty = subjectId ? `Leave it empty to use the budget of each ${scope}.` : 'Leave it empty for no budget.';
  return (
    <FormDialog form={form} size="sm" title={title} submitLabel={isRaise ? 'Raise' : 'Save'} onClose={onClose}>
      <DollarsField
        label={scope === 'session' ? 'Dollars' : 'Dollars a month'}
        hint={isRaise ? scope !== 'session' && 'The new amount applies to later months too.' : ifEmpty}
        required={isRaise}
        min={isRaise ? (Math.floor(above * 100) + 1) / 100 : 0}
        {...form.field('usd')}
      />
    </FormDialog>
  );
}
