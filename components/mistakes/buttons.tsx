'use client';

import { Flag, Plus } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useState } from 'react';
import { NETWORK_RULE_PREFIX } from '@/common/policy/names';
import { api, call } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { TextareaField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button, ButtonLink } from '@/components/ui/button';
import { toast } from '@/components/ui/toast';
import type { CallRef, HitRef } from '@/server/console/mistakes/schemas';
import { useDraftToast, useRuleFromCall } from './hooks';

// These bring the whole rule editor with them.
const ExceptionDialog = dynamic(async () => (await import('./exception-dialog')).ExceptionDialog, { ssr: false });
const RuleDialog = dynamic(async () => (await import('@/components/policy/rule-form/rule-dialog')).RuleDialog, {
  ssr: false,
});

interface Look {
  size?: 'sm' | 'md';
}

/** An owner gets an exception for the draft. Anyone else tells the owners. */
export function WasWrongButton({
  size,
  label = 'This was wrong',
  ...hit
}: HitRef & Look & { label?: string }): ReactNode {
  // An Inbox item moves on to each newer call, and the dialog must not.
  const [shown, setShown] = useState<HitRef>();
  const canSave = useCan()('policy.save');
  const Chosen = canSave ? ExceptionDialog : DisputeDialog;
  if (canSave && hit.ruleId.startsWith(NETWORK_RULE_PREFIX)) {
    return (
      <ButtonLink size={size} href="/settings/network">
        Network settings
      </ButtonLink>
    );
  }
  return (
    <>
      <Button size={size} icon={Flag} onClick={() => setShown(hit)}>
        {label}
      </Button>
      {shown && <Chosen hit={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

function DisputeDialog({ hit, onClose }: { hit: HitRef; onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: { note: '' },
    send: ({ note }) => call(api.mistakes.dispute.$post({ json: { ...hit, note } })),
    onSuccess() {
      toast.success('Sent to the owners’ Inbox.');
      onClose();
    },
  });
  return (
    <FormDialog
      size="sm"
      title="Tell the owners"
      description={`They will see this call, and can make an exception to ${hit.ruleId} for it.`}
      submitLabel="Send"
      form={form}
      onClose={onClose}
    >
      <TextareaField label="Why it should have passed" optional maxLength={2000} {...form.field('note')} />
    </FormDialog>
  );
}

function MakeRuleButton({ size, ...call }: CallRef & Look): ReactNode {
  const proposal = useRuleFromCall();
  const announce = useDraftToast();
  if (!useCan()('policy.save')) return null;
  // Without an id it is always a new rule, named after the title that its author confirms.
  const { id, ...rule } = proposal.data ?? { id: undefined };
  return (
    <>
      <Button size={size} icon={Plus} loading={proposal.isPending} onClick={() => proposal.mutate(call)}>
        Make a rule from this
      </Button>
      {id && <RuleDialog rule={rule} onClose={proposal.reset} onDone={() => announce('The rule')} />}
    </>
  );
}

/** Under an event in Activity. */
export function EventActions({ ruleIds = [], ...call }: CallRef & { ruleIds?: string[] }): ReactNode {
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {ruleIds.map((ruleId) => (
        <WasWrongButton
          key={ruleId}
          size="sm"
          {...call}
          ruleId={ruleId}
          label={ruleIds.length > 1 ? `${ruleId} was wrong` : undefined}
        />
      ))}
      <MakeRuleButton size="sm" {...call} />
    </div>
  );
}
