import clsx from 'clsx';
import Link from 'next/link';
import type { ComponentProps, ReactNode } from 'react';

const PANEL = 'min-w-0 rounded-lg border bg-surface';

export function Card({ className, ...props }: ComponentProps<'div'>): ReactNode {
  return <div {...props} className={clsx(PANEL, 'p-4', className)} />;
}

export function List({ className, ...props }: ComponentProps<'ul'>): ReactNode {
  return <ul {...props} className={clsx(PANEL, 'divide-y overflow-hidden', className)} />;
}

export function Row({ className, ...props }: ComponentProps<'li'>): ReactNode {
  return (
    <li
      {...props}
      className={clsx(
        'relative flex min-h-12 items-center gap-3 px-4 py-2.5 has-data-row-link:hover:bg-subtle/60 [&_button]:z-1',
        className,
      )}
    />
  );
}

/** Makes its whole Row a link. The row's buttons stay clickable. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return <Link data-row-link {...props} className={clsx('after:absolute after:inset-0', className)} />;
}

/** Makes its whole Row a button. The row's other controls must be positioned, to stay clickable. */
export function RowButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" data-row-link {...props} className="text-left after:absolute after:inset-0" />;
}

/** A row's main text, with a quieter line under it. */
export function RowText({ title, children }: { title: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <div className="wrap-anywhere min-w-0 flex-1">
      <div className="flex flex-wrap items-center gap-x-2 font-medium">{title}</div>
      {children && <div className="text-muted text-xs leading-5">{children}</div>}
    </div>
  );
}

/** Labelled values, side by side. Entries without a value are left out. */
export function Facts({ facts, className }: { facts: Record<string, ReactNode>; className?: string }): ReactNode {
  return (
    <dl className={clsx('flex flex-wrap gap-x-6 gap-y-2', className)}>
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label} className="min-w-0">
            <dt className="text-muted text-xs">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
