import type { ReactNode } from 'react';
import { MIN_PASSWORD } from '@/common/limits';
import { TextField, type TextFieldProps } from '@/components/forms/fields';

export function EmailField(props: Omit<TextFieldProps, 'label'>): ReactNode {
  return <TextField label="Email" type="email" autoComplete="username" {...props} />;
}

export function NewPasswordField(props: TextFieldProps): ReactNode {
  const hint = `At least ${MIN_PASSWORD} characters.`;
  return <TextField type="password" autoComplete="new-password" hint={hint} {...props} />;
}
