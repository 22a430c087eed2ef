import clsx from 'clsx';
import type { ReactNode } from 'react';
import { CopyButton } from './copy-button';
import { HIDDEN_RUNS, revealHidden } from './hidden-characters';

/** Past this many, hidden characters are still spelled out but not coloured, so a hostile text cannot stall the page. */
const MAX_MARKS = 500;

/** Text from an agent or a person, with its hidden characters made visible. */
export function Untrusted({ children }: { children: string }): ReactNode {
  const parts = children.split(HIDDEN_RUNS);
  if (parts.length > 2 * MAX_MARKS) return revealHidden(children);
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark key={index} title="Hidden character" className="rounded-xs bg-danger-soft font-mono text-danger">
        {revealHidden(part)}
      </mark>
    ),
  );
}

interface CodeProps {
  className?: string;
  children: string;
}

/** Inline code. With `truncate` it keeps to one line, as in a list row. */
export function Code({ truncate, className, children }: CodeProps & { truncate?: boolean }): ReactNode {
  return (
    <code
      className={clsx(
        'rounded-sm bg-subtle px-1 py-px font-normal text-fg text-xs',
        truncate ? 'block w-fit max-w-full truncate' : 'wrap-anywhere whitespace-pre-wrap box-decoration-clone',
        className,
      )}
    >
      <Untrusted>{children}</Untrusted>
    </code>
  );
}

/** A block of code, shown whole: it wraps and grows, so no part of a command can hide out of view. */
export function Command({ copy, className, children }: CodeProps & { copy?: boolean }): ReactNode {
  return (
    <div className={clsx('flex min-w-0 items-start rounded-md border bg-canvas text-fg', className)}>
      <pre className="wrap-anywhere min-w-0 flex-1 self-center whitespace-pre-wrap px-3 py-2 text-xs leading-5">
        <Untrusted>{children}</Untrusted>
      </pre>
      {copy && <CopyButton text={children} className="m-1" />}
    </div>
  );
}

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-flex h-4.5 min-w-4.5 items-center justify-center rounded-sm border border-current/30 px-1 font-medium font-sans text-[0.6875rem] leading-none">
      {children}
    </kbd>
  );
}
