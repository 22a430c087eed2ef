'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { ApiError } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import type { FormModel } from '@/components/forms/use-form';
import { useForm } from '@/components/forms/use-form';
import { EmailField, NewPasswordField } from '@/components/people/fields';
import { ButtonLink } from '@/components/ui/button';
import { QueryState } from '@/components/ui/query-state';
import type { JoinInput } from '@/server/console/people/schemas';
import { AuthLayout } from './auth-layout';

type Account = Omit<JoinInput, 'token'>;

interface LinkScreenProps<Link> {
  title: string;
  check: (token: string) => Promise<Link>;
  describe: (link: Link) => string;
  fields: (form: FormModel<Account>, link: Link) => ReactNode;
  submitLabel: string;
  submit: (input: JoinInput) => Promise<unknown>;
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
  const link = useQuery({ queryKey: queryKeys.link, queryFn: () => check(tokenInAddress()), staleTime: 'static' });
  const form = useForm<Account, unknown>({
    send: (account) => submit({ ...account, token: tokenInAddress() }),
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
          <Form form={form}>
            {fields(form, data)}
            <Submit form={form} variant="primary" loading={form.request.isSuccess}>
              {submitLabel}
            </Submit>
          </Form>
        )}
      </QueryState>
    </AuthLayout>
  );
}

export function joinFields(form: FormModel<Account>): ReactNode {
  return (
    <>
      <TextField label="Name" autoComplete="name" autoFocus {...form.field('name')} />
      <EmailField {...form.field('email')} />
      <NewPasswordField label="Password" {...form.field('password')} />
    </>
  );
}
