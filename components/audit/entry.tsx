import clsx from 'clsx';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/card';
import { Code, Command, Untrusted } from '@/components/ui/code';
import type { AuditView } from '@/server/console/audit/schemas';

const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: '2-digit',
  minute: '2-digit',
  hourCycle: 'h23',
});
const ACTORS: Record<string, string> = {
  browser: 'A person, signed in',
  token: 'A personal token',
  session: 'A session',
  system: 'The console',
};

export function Entry({ entry, isOpen, onToggle }: { entry: AuditView; isOpen: boolean; onToggle(): void }): ReactNode {
  const { id, at, action, actorKind, actorName, summary, sessionId, details, hash } = entry;
  return (
    <>
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={onToggle}
        className="grid w-full grid-cols-[6.25rem_1fr] items-baseline gap-x-3 px-4 py-2.5 text-left -outline-offset-2 hover:bg-subtle/60 md:grid-cols-[6.25rem_9rem_1fr]"
      >
        <time dateTime={at} className="text-muted text-xs tabular-nums">
          {MOMENT.format(new Date(at))}
        </time>
        <span className={clsx('truncate', actorKind === 'session' ? 'text-muted' : 'font-medium')}>
          <Untrusted>{actorName}</Untrusted>
        </span>
        <span className={clsx('truncate max-md:col-span-2', action === 'call.judged' && 'font-mono text-xs leading-5')}>
          <Untrusted>{summary}</Untrusted>
        </span>
      </button>
      {isOpen && (
        <div className="space-y-3 px-4 pb-4">
          <Command>{summary}</Command>
          <Facts
            facts={{
              Entry: id,
              Action: <Code>{action}</Code>,
              Time: new Date(at).toLocaleString(),
              By: ACTORS[actorKind],
              Session: sessionId && (
                <>
                  <Link className="link" href={`/sessions/${sessionId}`}>
                    Open
                  </Link>{' '}
                  ·{' '}
                  <Link className="link" href={`/audit?sessionId=${sessionId}`}>
                    Its entries
                  </Link>
                </>
              ),
              Details: details !== '{}' && <Code>{details}</Code>,
              Hash: <Code>{hash}</Code>,
            }}
          />
        </div>
      )}
    </>
  );
}
