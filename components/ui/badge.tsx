import clsx from 'clsx';
import { Ban, Eye, Hand, Lightbulb, type LucideIcon, OctagonX } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import type { Action } from '@/common/actions';
import { TINTS, type Tone } from './tone';

const BADGE =
  'inline-flex h-5 w-fit shrink-0 items-center gap-1 whitespace-nowrap rounded-[5px] border px-1.5 font-medium text-xs [&_svg]:size-3';

export function Badge({
  tone = 'neutral',
  icon: Icon,
  dot,
  className,
  children,
  ...props
}: ComponentProps<'span'> & { tone?: Tone; icon?: LucideIcon; dot?: boolean }): ReactNode {
  return (
    <span {...props} className={clsx(BADGE, TINTS[tone], className)}>
      {dot && <span className="size-1.5 rounded-full bg-current" />}
      {Icon && <Icon />}
      {children}
    </span>
  );
}

const ACTION_LOOKS: Record<Action, [LucideIcon, string]> = {
  monitor: [Eye, TINTS.neutral],
  nudge: [Lightbulb, TINTS.accent],
  ask: [Hand, 'border-guard-line text-guard'],
  deny: [Ban, TINTS.guard],
  block: [OctagonX, 'border-transparent bg-guard-solid text-on-guard'],
};

export function ActionBadge({ action, className }: { action: Action; className?: string }): ReactNode {
  const [Icon, colours] = ACTION_LOOKS[action];
  return (
    <span className={clsx(BADGE, colours, 'capitalize', className)}>
      <Icon />
      {action}
    </span>
  );
}
