import type { ComponentProps, ReactNode } from 'react';
import { MIN_PASSWORD } from '@/common/limits';
import { type Refused, TextField, textOf } from '@/components/api/form';
import type { Profile } from '@/server/console/people/schemas';

export function profileOf(values: FormData): Profile {
  return { name: textOf(values, 'name'), email: textOf(values, 'email') };
}

export function EmailField(props: ComponentProps<'input'> & Refused): ReactNode {
  return <TextField label="Email" name="email" type="email" autoComplete="username" {...props} />;
}

export function NewPasswordField(props: ComponentProps<'input'> & Refused & { label: string }): ReactNode {
  const hint = `At least ${MIN_PASSWORD} characters.`;
  return <TextField name="password" type="password" autoComplete="new-password" hint={hint} {...props} />;
}
