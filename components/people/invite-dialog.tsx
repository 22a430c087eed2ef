'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Role } from '@/common/permissions';
import { api, call, faultAt } from '@/components/api/client';
import { FormError, textOf } from '@/components/api/form';
import { RadioGroup } from '@/components/ui/choice';
import { FormDialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { SecretDialog } from '@/components/ui/secret-dialog';
import { LocalOnlyNotice } from './local-only-notice';
import { ROLE_WORDS } from './roles';

const OPTIONS = (['member', 'owner'] as const).map((value) => ({ value, ...ROLE_WORDS[value] }));

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [role, setRole] = useState<Role>('member');
  const invite = useMutation({
    mutationFn: (values: FormData) =>
      call(api.invites.$post({ json: { role, note: textOf(values, 'note').trim() || undefined } })),
  });

  if (invite.data) {
    return (
      <SecretDialog
        title="Send this invite link"
        description={`Whoever opens it joins as ${ROLE_WORDS[role].withArticle}. It works once, for 7 days, and is not shown again.`}
        secret={invite.data.link}
        onClose={onClose}
      >
        <LocalOnlyNotice />
      </SecretDialog>
    );
  }
  return (
    <FormDialog
      title="Invite someone"
      description="You get a link to send them yourself."
      onClose={onClose}
      onSubmit={invite.mutate}
      submitLabel="Create link"
      loading={invite.isPending}
    >
      <Field
        label="Who is it for?"
        optional
        hint="Only to tell open invites apart."
        error={faultAt(invite.error, 'note')}
      >
        <Input name="note" autoComplete="off" />
      </Field>
      <Field label="Role">
        <RadioGroup options={OPTIONS} value={role} onValueChange={setRole} />
      </Field>
      <LocalOnlyNotice />
      <FormError error={invite.error} />
    </FormDialog>
  );
}
