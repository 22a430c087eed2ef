'use client';

import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { FileChanges } from '@/components/changes/file-changes';
import { Command, Untrusted } from '@/components/ui/code';
import { QueryState } from '@/components/ui/query-state';
import type { EventOf, SessionView } from '@/server/console/sessions/schemas';
import { useChangesAfter } from './hooks';
import { RestoreButton } from './restore-button';
import { RewindButton } from './rewind-button';

interface Props<Event> {
  event: Event;
  session: SessionView;
}

/** A checkpoint that holds discarded work, and the way back to it. */
export function SavedCheckpoint({ event, session }: Props<EventOf<'checkpoint_saved'>>): ReactNode {
  if (session.deletedAt) return <Command>{event.summary}</Command>;
  return (
    <>
      <Command>{event.summary}</Command>
      <div>
        <RewindButton session={session} checkpoint={event.checkpoint} />
      </div>
      <Contents event={event} session={session} />
    </>
  );
}

function Contents({ event, session }: Props<EventOf<'checkpoint_saved'>>): ReactNode {
  return (
    <QueryState query={useChangesAfter(session.id, event.checkpoint)}>
      {({ parts }) =>
        parts.map(({ title, ...diff }, index) => (
          <div key={index} className="space-y-1.5">
            <p className="font-medium text-muted text-xs">
              <Untrusted>{title}</Untrusted>
            </p>
            <FileChanges {...diff} />
          </div>
        ))
      }
    </QueryState>
  );
}

export function RestoreDetails({ event, session }: Props<EventOf<'checkpoint_restored'>>): ReactNode {
  const { previous, files = [], fileCount = 0, movedAside = [] } = event;
  return (
    <>
      {files.length > 0 && <Command>{[...files, ...(fileCount > files.length ? ['…'] : [])].join('\n')}</Command>}
      {movedAside.length > 0 && (
        <p>
          What was in the way is in no checkpoint, so it was kept as <Untrusted>{movedAside.join(', ')}</Untrusted>.
        </p>
      )}
      {previous && (
        <div>
          <RestoreButton
            session={session}
            target={{ checkpoint: previous }}
            icon={Undo2}
            label="Undo this restore"
            title="Undo this restore?"
            description="The checkout goes back to how it was just before the restore, and any work since goes with it."
            confirmLabel="Undo restore"
          />
        </div>
      )}
    </>
  );
}
