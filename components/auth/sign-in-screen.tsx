'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { Form, FormError, TextField, textOf } from '@/components/api/form';
import { EmailField } from '@/components/people/fields';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/code';
import { AuthLayout } from './auth-layout';
import { nextPage } from './next-page';

export function SignInScreen(): ReactNode {
  const setup = useQuery({ queryKey: ['setup'], queryFn: () => call(api.setup.$get()) });
  const signIn = useMutation({
    mutationFn: (values: FormData) =>
      call(api['sign-in'].$post({ json: { email: textOf(values, 'email'), password: textOf(values, 'password') } })),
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
      <Form onSubmit={signIn.mutate}>
        <EmailField autoFocus error={signIn.error} />
        <TextField
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          error={signIn.error}
        />
        <FormError error={signIn.error} />
        <Button
          type="submit"
          variant="primary"
          loading={signIn.isPending || signIn.isSuccess}
          disabled={setup.isPending}
        >
          Sign in
        </Button>
      </Form>
    </AuthLayout>
  );
}
