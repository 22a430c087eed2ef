import type { ReactNode } from 'react';
import { Logo } from '@/components/shell/logo';
import { DocumentTitle } from '@/components/ui/title';

interface AuthLayoutProps {
  title: string;
  description?: ReactNode;
  footer?: ReactNode;
  children?: ReactNode;
}

/** A page outside the console's shell: signing in, accepting an invite, an error. */
export function AuthLayout({ title, description, footer, children }: AuthLayoutProps): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-104 flex-col items-center gap-6 px-4 pt-[12dvh] pb-8">
      <DocumentTitle title={title} />
      <Logo />
      <div className="flex w-full flex-col gap-5 rounded-xl border bg-surface p-6 shadow-xs">
        <div className="wrap-anywhere space-y-1">
          <h1 className="font-semibold text-lg tracking-tight">{title}</h1>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {children}
      </div>
      {footer && <div className="text-balance px-4 text-center text-muted text-xs leading-5">{footer}</div>}
    </main>
  );
}
