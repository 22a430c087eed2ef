'use client';

import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Command, Untrusted } from '@/components/ui/code';
import { ConfirmDialog } from '@/components/ui/dialog';
import { QueryState } from '@/components/ui/query-state';
import { toast } from '@/components/ui/toast';
import type { EventOf, SessionView } from '@/server/console/sessions/schemas';
import { FileChanges } from './file-changes';
import { useCheckpoint, useRestore } from './hooks';

interface CheckpointProps {
  event: EventOf<'checkpoint_saved'>;
  session: SessionView;
}

/** What a checkpoint holds, and the way back to it. */
export function Checkpoint({ event, session }: CheckpointProps): ReactNode {
  const query = useCheckpoint(session.id, event.checkpoint);
  return (
    <>
      <div className="flex flex-wrap items-start gap-2">
        <Command className="flex-1 basis-56">{event.summary}</Command>
        <RestoreButton event={event} session={session} />
      </div>
      <QueryState query={query}>
        {({ parts }) =>
          parts.length === 0 ? (
            <p className="text-muted">It holds no uncommitted changes and no stashes.</p>
          ) : (
            parts.map(({ title, ...diff }, index) => (
              <div key={index} className="space-y-1.5">
                <p className="font-medium text-muted text-xs">
                  <Untrusted>{title}</Untrusted>
                </p>
                <FileChanges {...diff} />
              </div>
            ))
          )
        }
      </QueryState>
    </>
  );
}

function RestoreButton({ event, session }: CheckpointProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const restore = useRestore(session.id, event.checkpoint);
  if (!useCan()('session.change', session)) return null;
  const onSuccess = (): void => {
    toast.success('Checkpoint restored');
    setAsking(false);
  };
  return (
    <>
      <Button icon={Undo2} className="md:h-9.5" onClick={() => setAsking(true)}>
        Restore
      </Button>
      <ConfirmDialog
        open={asking}
        onClose={() => setAsking(false)}
        title="Restore this checkpoint?"
        description="The files, the index and the branch go back to how they were, and dropped stashes return. The present state is saved as a checkpoint first, so you can undo this too."
        confirmLabel="Restore checkpoint"
        loading={restore.isPending}
        error={restore.error}
        onConfirm={() => restore.mutate(undefined, { onSuccess })}
      >
        {session.state === 'working' && (
          <Callout>
            The agent is at work, and is not told that its files change. Interrupt it in the terminal first.
          </Callout>
        )}
      </ConfirmDialog>
    </>
  );
}
