'use client';

import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '@/common/text';
import { Untrusted } from '@/components/ui/code';
import { QueryState } from '@/components/ui/query-state';
import type { SessionView } from '@/server/console/sessions/schemas';
import { useChangesAfter } from './hooks';
import { LeftOutList } from './left-out';
import { RestoreButton } from './restore-button';

const NAMED_FILES = 5;

interface RewindProps {
  session: SessionView;
  checkpoint: string;
}

export function RewindButton({ session, checkpoint }: RewindProps): ReactNode {
  return (
    <RestoreButton
      session={session}
      target={{ checkpoint }}
      icon={History}
      label="Rewind to before this"
      title="Rewind to before this?"
      description="The files, commits, branches and stashes go back to how they were, and all later work goes with them."
      confirmLabel="Rewind"
    >
      <Preview session={session} checkpoint={checkpoint} />
    </RestoreButton>
  );
}

function Preview({ session, checkpoint }: RewindProps): ReactNode {
  return (
    <QueryState query={useChangesAfter(session.id, checkpoint)}>
      {({ parts: [changes], leftOut }) => (
        <>
          {changes && (
            <div>
              <p className="font-medium">{counted(changes.fileCount, 'file has', 'files have')} changed since</p>
              <ul className="wrap-anywhere font-mono text-muted text-xs leading-5">
                {changes.files.slice(0, NAMED_FILES).map(({ path }) => (
                  <li key={path}>
                    <Untrusted>{path}</Untrusted>
                  </li>
                ))}
                {changes.fileCount > NAMED_FILES && <li>…</li>}
              </ul>
            </div>
          )}
          <LeftOutList title="Left out of this checkpoint, and not touched" leftOut={leftOut} count={leftOut.length} />
        </>
      )}
    </QueryState>
  );
}
