'use client';

import type { ReactNode } from 'react';
import type { Role } from '@/common/permissions';
import { api, call } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { RadioGroup } from '@/components/ui/choice';
import { Field } from '@/components/ui/field';
import { SecretDialog } from '@/components/ui/secret-dialog';
import { LocalOnlyNotice } from './local-only-notice';
import { ROLE_WORDS } from './roles';

const OPTIONS = (['member', 'owner'] as const).map((value) => ({ value, ...ROLE_WORDS[value] }));

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: { role: 'member' as Role, note: '' },
    send: ({ role, note }) => call(api.invites.$post({ json: { role, note: note.trim() || undefined } })),
  });
  const role = form.watch('role');

  if (form.request.data) {
    return (
      <SecretDialog
        title="Send this invite link"
        description={`Whoever opens it joins as ${ROLE_WORDS[role].withArticle}. It works once, for 7 days, and is not shown again.`}
        secret={form.request.data.link}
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
      form={form}
      submitLabel="Create link"
    >
      <TextField label="Who is it for?" optional hint="Only to tell open invites apart." {...form.field('note')} />
      <Field label="Role">
        <RadioGroup options={OPTIONS} value={role} onValueChange={(next) => form.setValue('role', next)} />
      </Field>
      <LocalOnlyNotice />
    </FormDialog>
  );
}
