'use client';

import type { ComponentProps, ReactNode } from 'react';
import { ErrorCallout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { ApiError, faultAt } from './client';

export type Refused = { error: Error | null };

export function textOf(values: FormData, name: string): string {
  return String(values.get(name) ?? '');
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
