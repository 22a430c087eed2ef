import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, type LucideIcon, ShieldAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TINTS, type Tone } from './tone';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  guard: ShieldAlert,
  success: CircleCheck,
  danger: CircleAlert,
};

interface CalloutProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  className?: string;
  children?: ReactNode;
}

export function Callout({ tone = 'neutral', icon, title, action, className, children }: CalloutProps): ReactNode {
  const Icon = icon ?? ICONS[tone];
  return (
    <div
      role={tone === 'danger' ? 'alert' : undefined}
      className={clsx('flex flex-wrap items-center gap-2.5 rounded-lg border px-3 py-2.5', TINTS[tone], className)}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className="mt-0.5" />
        <div className="wrap-anywhere min-w-0 flex-1 space-y-1">
          {title && <p className={clsx('font-medium', tone === 'neutral' && 'text-fg')}>{title}</p>}
          {children && <div className="space-y-2 text-fg">{children}</div>}
        </div>
      </div>
      {action}
    </div>
  );
}

/** Shows a failed request's message, and nothing when there is none. */
export function ErrorCallout({ error }: { error: Error | null | undefined }): ReactNode {
  return error ? <Callout tone="danger">{error.message}</Callout> : null;
}
