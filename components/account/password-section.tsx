'use client';

import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api, call } from '@/components/api/client';
import { FormError, TextField, textOf } from '@/components/api/form';
import { NewPasswordField } from '@/components/people/fields';
import { Button } from '@/components/ui/button';
import { FormDialog } from '@/components/ui/dialog';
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
  const { mutate, isPending, error } = useMutation({
    mutationFn: (values: FormData) =>
      call(
        api.me.password.$put({ json: { current: textOf(values, 'current'), password: textOf(values, 'password') } }),
      ),
    onSuccess: () => {
      toast.success('Password changed');
      onClose();
    },
  });
  return (
    <FormDialog
      title="Change your password"
      size="sm"
      submitLabel="Change password"
      loading={isPending}
      onSubmit={mutate}
      onClose={onClose}
    >
      <TextField
        label="Current password"
        name="current"
        type="password"
        autoComplete="current-password"
        error={error}
      />
      <NewPasswordField label="New password" error={error} />
      <FormError error={error} />
    </FormDialog>
  );
}
