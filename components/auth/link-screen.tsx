'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '@/components/api/client';
import { Form, FormError, TextField, textOf } from '@/components/api/form';
import { EmailField, NewPasswordField, profileOf } from '@/components/people/fields';
import { Button, ButtonLink } from '@/components/ui/button';
import { QueryState } from '@/components/ui/query-state';
import type { JoinInput } from '@/server/console/people/schemas';
import { AuthLayout } from './auth-layout';

interface LinkScreenProps<Link> {
  title: string;
  check: (token: string) => Promise<Link>;
  describe: (link: Link) => string;
  fields: (error: Error | null, link: Link) => ReactNode;
  submitLabel: string;
  submit: (token: string, values: FormData) => Promise<unknown>;
}

const tokenInAddress = (): string => new URLSearchParams(location.search).get('token') ?? '';

/** The page behind a one-time link. A dead link says so before anything is typed; a live one ends signed in. */
export function LinkScreen<Link>({
  title,
  check,
  describe,
  fields,
  submitLabel,
  submit,
}: LinkScreenProps<Link>): ReactNode {
  const link = useQuery({ queryKey: ['link'], queryFn: () => check(tokenInAddress()), staleTime: 'static' });
  const spend = useMutation({
    mutationFn: (values: FormData) => submit(tokenInAddress(), values),
    onSuccess: () => location.replace('/sessions'),
  });

  if (link.error instanceof ApiError && ['forbidden', 'invalid'].includes(link.error.code)) {
    return (
      <AuthLayout title="This link does not work" description={link.error.message}>
        <ButtonLink href="/sign-in">Go to sign-in</ButtonLink>
      </AuthLayout>
    );
  }
  return (
    <AuthLayout title={title} description={link.data && describe(link.data)}>
      <QueryState query={link}>
        {(data) => (
          <Form onSubmit={spend.mutate}>
            {fields(spend.error, data)}
            <FormError error={spend.error} />
            <Button type="submit" variant="primary" loading={spend.isPending || spend.isSuccess}>
              {submitLabel}
            </Button>
          </Form>
        )}
      </QueryState>
    </AuthLayout>
  );
}

export function joinFields(error: Error | null): ReactNode {
  return (
    <>
      <TextField label="Name" name="name" autoComplete="name" autoFocus error={error} />
      <EmailField error={error} />
      <NewPasswordField label="Password" error={error} />
    </>
  );
}

export function joinInput(token: string, values: FormData): JoinInput {
  return { token, ...profileOf(values), password: textOf(values, 'password') };
}
