'use client';

import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { ErrorCallout } from '@/components/ui/callout';
import { Dialog, type DialogProps, useUnsavedInput } from '@/components/ui/dialog';
import type { FormStatus } from './use-form';

interface FormProps {
  form: FormStatus;
  className?: string;
  children: ReactNode;
}

export function Form({ form, className, children }: FormProps): ReactNode {
  useUnsavedInput(form.isDirty);
  return (
    // A post, so that a password typed before the scripts have loaded never lands in the address.
    <form
      method="post"
      className={clsx('flex flex-col', className ?? 'gap-4')}
      onSubmit={(event) => {
        event.preventDefault();
        form.submit();
      }}
    >
      {children}
    </form>
  );
}

/** Ends a `Form`: why it was refused, and the button that sends it. */
export function Submit({
  form,
  loading,
  ...props
}: Omit<ComponentProps<typeof Button>, 'form'> & { form: FormStatus }): ReactNode {
  return (
    <>
      <ErrorCallout error={form.error} />
      <Button type="submit" loading={form.isSending || loading} {...props} />
    </>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'footer' | 'onSubmit' | 'hasUnsavedInput'> {
  form: FormStatus;
  submitLabel: string;
  /** Further buttons, between Cancel and the one that submits. */
  actions?: ReactNode;
  disabled?: boolean;
  loading?: boolean;
}

/** Render it only while it is open, so that it starts afresh each time. */
export function FormDialog({
  form,
  submitLabel,
  actions,
  disabled,
  loading,
  children,
  ...props
}: FormDialogProps): ReactNode {
  const footer = (
    <>
      <Button onClick={props.onClose}>Cancel</Button>
      {actions}
      <Button type="submit" variant="primary" disabled={disabled} loading={form.isSending || loading}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog footer={footer} onSubmit={form.submit} hasUnsavedInput={form.isDirty} {...props}>
      {children}
      <ErrorCallout error={form.error} />
    </Dialog>
  );
}
