'use client';

import clsx from 'clsx';
import { createContext, type ReactNode, use, useId } from 'react';

interface ControlProps {
  id?: string;
  'aria-labelledby'?: string;
  'aria-describedby'?: string;
  'aria-invalid'?: boolean;
}

const ControlContext = createContext<ControlProps>({});

/** The attributes that tie a control to the label, hint and error of the Field around it. */
export function useFieldControl(): ControlProps {
  return use(ControlContext);
}

interface FieldProps {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  optional?: boolean;
  className?: string;
  /** One control. */
  children: ReactNode;
}

export function Field({ label, hint, error, optional, className, children }: FieldProps): ReactNode {
  const id = useId();
  const control = {
    id,
    'aria-labelledby': `${id}-label`,
    'aria-describedby': clsx(error && `${id}-error`, hint && `${id}-hint`) || undefined,
    'aria-invalid': error ? true : undefined,
  };
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1.5', className)}>
      <div className="flex items-baseline justify-between gap-2">
        <label id={`${id}-label`} htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-muted text-xs">Optional</span>}
      </div>
      <ControlContext value={control}>{children}</ControlContext>
      {error && (
        <p id={`${id}-error`} role="alert" className="wrap-anywhere text-danger text-xs">
          {error}
        </p>
      )}
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}
