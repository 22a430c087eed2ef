import clsx from 'clsx';
import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useId } from 'react';
import { DocumentTitle } from './title';

/** A narrow page starts where a normal one does, so that the title holds still between them. */
const WIDTHS = { narrow: 'max-w-5xl *:max-w-3xl', normal: 'max-w-5xl', full: '' };

interface HeadingProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
  children?: ReactNode;
}

interface PageProps extends HeadingProps {
  /** Shown beside the title. */
  badges?: ReactNode;
  back?: { href: string; label: string };
  width?: keyof typeof WIDTHS;
}

/** A whole screen: its tab title, heading and margins. It is a column at least as tall as the window. */
export function Page({
  title,
  description,
  actions,
  badges,
  back,
  width = 'normal',
  className,
  children,
}: PageProps): ReactNode {
  return (
    <div className={clsx('mx-auto flex w-full flex-1 flex-col gap-6 p-4 md:px-8 md:py-7', WIDTHS[width], className)}>
      <DocumentTitle title={title} />
      <header className="flex flex-wrap items-start gap-x-4 gap-y-2">
        {back && (
          <div className="w-full">
            <Link href={back.href} className="-ml-1 flex h-6 w-fit items-center rounded-sm text-muted hover:text-fg">
              <ChevronLeft />
              {back.label}
            </Link>
          </div>
        )}
        <div className="wrap-anywhere flex min-h-10 min-w-0 flex-1 basis-28 flex-wrap items-center gap-x-2.5 gap-y-1 md:min-h-8">
          <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
          {badges}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        {description && <div className="wrap-anywhere w-full text-muted md:-mt-1.5">{description}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, description, actions, className, children }: HeadingProps): ReactNode {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx('flex min-w-0 flex-col gap-3', className)}>
      <div className="flex flex-wrap items-center gap-x-4 sm:items-end sm:gap-y-2">
        <div className="min-w-0 flex-1 basis-48 max-sm:contents">
          <h2 id={id} className="flex-1 font-semibold text-[0.875rem]">
            {title}
          </h2>
          {description && <div className="order-last mt-0.5 w-full text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children}
    </section>
  );
}
