'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { EmailField } from '@/components/people/fields';
import { Code } from '@/components/ui/code';
import { AuthLayout } from './auth-layout';
import { nextPage } from './next-page';

export function SignInScreen(): ReactNode {
  const setup = useQuery({ queryKey: queryKeys.hasOwner, queryFn: () => call(api.setup.$get()) });
  const form = useForm<{ email: string; password: string }, unknown>({
    // With no default values, what the browser or the person filled in before the scripts loaded is kept.
    send: (json) => call(api['sign-in'].$post({ json })),
    onSuccess: () => location.replace(nextPage(location.href)),
  });

  if (setup.data?.hasOwner === false) {
    return (
      <AuthLayout
        title="Nobody has signed up yet"
        description="Open the set-up link that Agent Guard printed in the terminal when it started."
      />
    );
  }
  const footer = (
    <>
      Forgot your password? Ask an owner for a reset link. An owner who is locked out can run{' '}
      <Code className="inline-block">agent-guard recover</Code> on the server.
    </>
  );
  return (
    <AuthLayout title="Sign in" footer={footer}>
      <Form form={form}>
        <EmailField autoFocus {...form.field('email')} />
        <TextField label="Password" type="password" autoComplete="current-password" {...form.field('password')} />
        <Submit form={form} variant="primary" loading={form.request.isSuccess} disabled={setup.isPending}>
          Sign in
        </Submit>
      </Form>
    </AuthLayout>
  );
}
