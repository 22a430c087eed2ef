import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { Input } from '@/components/ui/input';

/** Hidden as it is typed. It is no password field, or browsers would fill in the person's password and offer to save the key. */
export function SecretInput({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <Input mono {...props} className={clsx('not-placeholder-shown:[-webkit-text-security:disc]', className)} />;
}
