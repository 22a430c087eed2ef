'use client';

import type { ComponentProps, ReactNode } from 'react';
import { ApiError, faultAt } from '@/components/api/client';
import { ErrorCallout, Field, Input } from '@/components/ui';
import { MIN_PASSWORD } from '@/server/console/people/limits';
import type { Profile } from '@/server/console/people/schemas';

export function textOf(values: FormData, name: string): string {
  return String(values.get(name) ?? '');
}

export function profileOf(values: FormData): Profile {
  return { name: textOf(values, 'name'), email: textOf(values, 'email') };
}

export function Form({ onSubmit, children }: { onSubmit: (values: FormData) => void; children: ReactNode }): ReactNode {
  return (
    // A post, so that a password typed before the scripts have loaded never lands in the address.
    <form
      method="post"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(new FormData(event.currentTarget));
      }}
    >
      {children}
    </form>
  );
}

type Refused = { error: Error | null };

/** The part of a refusal that belongs to no field. */
export function FormError({ error }: Refused): ReactNode {
  return error instanceof ApiError && error.fields.length > 0 ? null : <ErrorCallout error={error} />;
}

/** An input that shows the server's fault for its `name`. */
export function TextField({
  label,
  hint,
  error,
  ...props
}: ComponentProps<'input'> & Refused & { label: string; name: string; hint?: string }): ReactNode {
  return (
    <Field label={label} hint={hint} error={faultAt(error, props.name)}>
      <Input required {...props} />
    </Field>
  );
}

export function EmailField(props: ComponentProps<'input'> & Refused): ReactNode {
  return <TextField label="Email" name="email" type="email" autoComplete="username" {...props} />;
}

export function NewPasswordField(props: ComponentProps<'input'> & Refused & { label: string }): ReactNode {
  const hint = `At least ${MIN_PASSWORD} characters.`;
  return <TextField name="password" type="password" autoComplete="new-password" hint={hint} {...props} />;
}
