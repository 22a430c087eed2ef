'use client';

import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '@/common/text';
import { FileChanges, LineCounts } from '@/components/changes/file-changes';
import { Callout } from '@/components/ui/callout';
import { Untrusted } from '@/components/ui/code';
import { QueryState } from '@/components/ui/query-state';
import type { FileChange } from '@/server/console/changes/schemas';
import type { EventOf, SessionView } from '@/server/console/sessions/schemas';
import type { CallChanges as Changes } from '@/server/protocol/checkpoints';
import { useChangesAfter } from './hooks';
import { RestoreButton } from './restore-button';
import { RewindButton } from './rewind-button';

/** For a call's row: "3 files, +12 −40". */
export function ChangeSummary({ changes: { files, lines, lost } }: { changes: Changes }): ReactNode {
  if (files === 0) return 'Changed git';
  return (
    <span className={lost ? 'font-medium text-guard' : 'text-fg'}>
      {counted(files, 'file')}
      {lines && lines.added + lines.removed > 0 && (
        <>
          , <LineCounts files={[{ lines }]} />
        </>
      )}
    </span>
  );
}

/** What a call changed, and the ways back. */
export function CallChanges({ call, session }: { call: EventOf<'tool_call'>; session: SessionView }): ReactNode {
  const { checkpoint, noCheckpoint, changes } = call;
  if (noCheckpoint) {
    return (
      <Callout title="This call cannot be undone">
        No checkpoint could be saved before it. <Untrusted>{noCheckpoint}</Untrusted>
      </Callout>
    );
  }
  if (!checkpoint || session.deletedAt) return null;
  return (
    <>
      {changes?.lost && (
        <Callout tone="guard">
          It deleted or emptied work that it did not name: <Untrusted>{changes.lost.join(', ')}</Untrusted>
        </Callout>
      )}
      <div className="flex flex-wrap items-center gap-2">
        {changes && (
          <RestoreButton
            session={session}
            target={{ checkpoint, until: changes.after }}
            icon={Undo2}
            label="Undo this call"
            title="Undo this call?"
            description="Its changes are taken back, and later work is kept. If the two conflict, nothing changes."
            confirmLabel="Undo call"
          />
        )}
        <RewindButton session={session} checkpoint={checkpoint} />
        <span className="text-muted text-xs">
          {changes?.git && 'It changed commits, branches or stashes. '}
          {changes?.overlapped && 'Other calls ran at the same time, and their changes may be among these.'}
        </span>
      </div>
      {changes && changes.files > 0 && <Files session={session} checkpoint={checkpoint} until={changes.after} />}
    </>
  );
}

function Files({ session, checkpoint, until }: { session: SessionView; checkpoint: string; until: string }): ReactNode {
  const restoreFile = ({ path, status }: FileChange): ReactNode => (
    <RestoreButton
      session={session}
      target={{ checkpoint, paths: [path] }}
      icon={Undo2}
      label="Restore file"
      title="Restore this file?"
      description={
        status === 'added'
          ? 'It did not exist before this call, so it is removed.'
          : 'It goes back to how it was before this call, without any later changes.'
      }
      confirmLabel="Restore"
    >
      <p className="wrap-anywhere font-mono text-xs">
        <Untrusted>{path}</Untrusted>
      </p>
    </RestoreButton>
  );
  return (
    <QueryState query={useChangesAfter(session.id, checkpoint, until)}>
      {({ parts: [changes] }) => changes && <FileChanges {...changes} actionFor={restoreFile} />}
    </QueryState>
  );
}
