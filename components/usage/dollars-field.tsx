import type { ReactNode } from 'react';
import { TextField, type TextFieldProps } from '@/components/forms/fields';

export function DollarsField(props: TextFieldProps): ReactNode {
  return <TextField type="number" min={0} step="any" {...props} />;
}

export function typedDollars(text: string): number | null {
  return text === '' ? null : Number(text);
}
