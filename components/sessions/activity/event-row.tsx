'use client';

import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Untrusted } from '@/components/ui/code';
import type { Tone } from '@/components/ui/tone';
import type { SessionView } from '@/server/console/sessions/schemas';
import { lookOf } from './event-looks';
import type { Row } from './rows';

const COLOURS: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  guard: 'text-guard',
  success: 'text-success',
  danger: 'text-danger',
};
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium', hourCycle: 'h23' });
const FULL_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' });
/** More than a line can show. */
const LINE_LENGTH = 300;

interface EventRowProps {
  event: Row;
  session: SessionView;
  open: boolean;
  onToggle: (id: number) => void;
}

export const EventRow = memo(function EventRow({ event, session, open, onToggle }: EventRowProps): ReactNode {
  const {
    type,
    icon: Icon,
    tone = 'neutral',
    label,
    text = '',
    mono,
    changes,
    aside,
    details,
  } = lookOf(event, session);
  const at = new Date(event.at);
  return (
    <div data-event={type} className={clsx(type === 'guardrail_blocked' && 'bg-guard-soft')}>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => onToggle(event.id)}
        className="flex min-h-9 w-full items-center gap-x-2.5 px-3 py-2 text-left -outline-offset-2 hover:bg-subtle/60 max-md:flex-wrap"
      >
        <span className={clsx('flex min-w-0 items-center gap-2 font-medium max-md:max-w-48 md:w-44', COLOURS[tone])}>
          <Icon />
          <span className="truncate">
            <Untrusted>{label}</Untrusted>
          </span>
        </span>
        <span
          className={clsx(
            'min-w-0 truncate max-md:order-last max-md:basis-full max-md:pl-6 md:flex-1',
            mono && 'font-mono text-xs leading-5',
          )}
        >
          <Untrusted>{text.slice(0, LINE_LENGTH)}</Untrusted>
        </span>
        {changes && <span className="whitespace-nowrap text-xs">{changes}</span>}
        <span className="truncate text-muted text-xs max-md:w-0 max-md:flex-1 max-md:text-right md:max-w-64">
          {aside}
        </span>
        <time dateTime={event.at} className="text-muted text-xs tabular-nums">
          {CLOCK.format(at)}
        </time>
        <ChevronRight className={clsx('text-muted max-md:hidden', open && 'rotate-90')} />
      </button>
      {open && (
        <div className="wrap-anywhere space-y-3 px-3 pt-1 pb-3 md:pl-9">
          {details}
          <p className="text-muted text-xs">
            <span className="font-mono">{event.type}</span> · {FULL_TIME.format(at)}
          </p>
        </div>
      )}
    </div>
  );
});
