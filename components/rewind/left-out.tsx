'use client';

import type { ReactNode } from 'react';
import { LEFT_OUT_REASONS, type LeftOut } from '@/common/checkpoints';
import { Callout } from '@/components/ui/callout';
import { Untrusted } from '@/components/ui/code';
import { Disclosure } from '@/components/ui/disclosure';
import type { SessionView } from '@/server/console/sessions/schemas';

const LISTED = 50;
const NAMED = 3;

export function LeftOutList({
  title,
  leftOut,
  count,
}: {
  title: string;
  leftOut: LeftOut[];
  count: number;
}): ReactNode {
  if (count === 0) return null;
  const listed = leftOut.slice(0, LISTED);
  return (
    <Disclosure title={`${title} (${count.toLocaleString()})`}>
      <ul className="wrap-anywhere text-muted">
        {listed.map((each) => (
          <li key={each.path}>
            <Sentence {...each} />
          </li>
        ))}
        {count > listed.length && <li>And {(count - listed.length).toLocaleString()} more.</li>}
      </ul>
    </Disclosure>
  );
}

/** Says so when a running session's work is not all in its checkpoints. */
export function CheckpointNotice({ session: { checkpoints } }: { session: SessionView }): ReactNode {
  if (checkpoints?.failure) {
    return (
      <Callout tone="danger" title="No checkpoint could be saved">
        <Untrusted>{checkpoints.failure}</Untrusted> Until one can be, calls cannot be undone, and those that discard
        work ask first.
      </Callout>
    );
  }
  const unsaved = checkpoints?.leftOut.filter(({ reason }) => reason !== 'rebuildable') ?? [];
  if (unsaved.length === 0) return null;
  return (
    <Callout title="Checkpoints cannot bring these back">
      {unsaved.slice(0, NAMED).map((each) => (
        <Sentence key={each.path} {...each} />
      ))}
      {unsaved.length > NAMED && 'Activity lists more.'}
    </Callout>
  );
}

function Sentence({ path, reason }: LeftOut): ReactNode {
  return (
    <>
      <span className="wrap-anywhere font-mono text-xs">
        <Untrusted>{path}</Untrusted>
      </span>{' '}
      {LEFT_OUT_REASONS[reason]}.{' '}
    </>
  );
}
