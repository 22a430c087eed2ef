'use client';

import clsx from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { useFieldControl } from './field';

// Phones zoom in on a control whose text is under 16px.
const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 text-base text-fg shadow-xs placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger aria-invalid:outline-danger md:text-sm';
const ONE_LINE = 'h-10 md:h-8';
const VERBATIM = { spellCheck: false, autoCapitalize: 'off', autoCorrect: 'off', autoComplete: 'off' };

/** For commands, paths and patterns: monospace, and never auto-corrected. */
type Mono = { mono?: boolean };

export function Input({ mono, className, ...props }: ComponentProps<'input'> & Mono): ReactNode {
  return (
    <input
      {...useFieldControl()}
      {...(mono && VERBATIM)}
      {...props}
      className={clsx(CONTROL, ONE_LINE, mono && 'font-mono', className)}
    />
  );
}

export function Textarea({ mono, className, ...props }: ComponentProps<'textarea'> & Mono): ReactNode {
  return (
    <textarea
      rows={3}
      {...useFieldControl()}
      {...(mono && VERBATIM)}
      {...props}
      className={clsx(CONTROL, 'py-1.5', mono && 'font-mono', className)}
    />
  );
}

export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return (
    <div className={clsx('relative', className)}>
      <select {...useFieldControl()} {...props} className={clsx(CONTROL, ONE_LINE, 'appearance-none truncate pr-8')} />
      <ChevronDown className="pointer-events-none absolute inset-y-0 right-2 my-auto text-muted" />
    </div>
  );
}

export function SearchInput({ label, className, ...props }: ComponentProps<'input'> & { label: string }): ReactNode {
  return (
    <div className={clsx('relative', className)}>
      <Search className="pointer-events-none absolute inset-y-0 left-2.5 my-auto text-muted" />
      <Input type="search" aria-label={label} placeholder={label} {...VERBATIM} {...props} className="pl-8" />
    </div>
  );
}
