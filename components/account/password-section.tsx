'use client';

import { type ReactNode, useState } from 'react';
import { api, call } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { NewPasswordField } from '@/components/people/fields';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/page';
import { toast } from '@/components/ui/toast';

export function PasswordSection(): ReactNode {
  const [changing, setChanging] = useState(false);
  return (
    <Section
      title="Password"
      description="Changing it signs you out everywhere else. Your API tokens keep working."
      actions={<Button onClick={() => setChanging(true)}>Change password</Button>}
    >
      {changing && <PasswordDialog onClose={() => setChanging(false)} />}
    </Section>
  );
}

function PasswordDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: { current: '', password: '' },
    send: (json) => call(api.me.password.$put({ json })),
    onSuccess: () => {
      toast.success('Password changed');
      onClose();
    },
  });
  return (
    <FormDialog title="Change your password" size="sm" submitLabel="Change password" form={form} onClose={onClose}>
      <TextField label="Current password" type="password" autoComplete="current-password" {...form.field('current')} />
      <NewPasswordField label="New password" {...form.field('password')} />
    </FormDialog>
  );
}
