'use client';

import type { ComponentProps, ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';

interface Caption {
  label: string;
  hint?: ReactNode;
  error?: string;
  optional?: boolean;
}

export type TextFieldProps = ComponentProps<typeof Input> & Caption;

export function TextField({ label, hint, error, optional, ...props }: TextFieldProps): ReactNode {
  return (
    <Field {...{ label, hint, error, optional }}>
      <Input required={!optional} autoComplete="off" {...props} />
    </Field>
  );
}

export function TextareaField({
  label,
  hint,
  error,
  optional,
  ...props
}: ComponentProps<typeof Textarea> & Caption): ReactNode {
  return (
    <Field {...{ label, hint, error, optional }}>
      <Textarea required={!optional} {...props} />
    </Field>
  );
}

export function SelectField({ label, hint, error, ...props }: ComponentProps<typeof Select> & Caption): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      <Select {...props} />
    </Field>
  );
}
