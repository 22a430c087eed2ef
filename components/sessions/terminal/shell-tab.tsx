'use client';

import { SquareTerminal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/ui/button';
import { EmptyState } from '@/components/ui/empty-state';
import type { SessionView } from '@/server/console/sessions/schemas';
import { useStartForShell } from '../hooks';
import { Viewer } from './terminal';

const NOTES = {
  live: 'Your own shell in this sandbox. No rules check it. Shift+Esc takes the keyboard out.',
  ended: 'This shell has ended.',
};

export function ShellTab({ session }: { session: SessionView }): ReactNode {
  const [opened, setOpened] = useState(0);
  const start = useStartForShell(session.id);
  if (session.deletedAt) return <EmptyState icon={SquareTerminal} title="This session’s files were deleted" />;
  if (session.endedAt) {
    return (
      <EmptyState
        icon={SquareTerminal}
        title="This session is not running"
        action={
          <Button loading={start.isPending} onClick={() => start.mutate()}>
            Open a shell
          </Button>
        }
      >
        Its sandbox can start with a shell alone, without the set-up command or the agent.
        {start.error && (
          <p role="alert" className="mt-2 text-danger">
            {start.error.message}
          </p>
        )}
      </EmptyState>
    );
  }
  return (
    <Viewer
      key={`${session.startedAt} ${opened}`}
      path={`/sessions/${session.id}/shell`}
      mine
      notes={NOTES}
      whenEnded={
        <Button size="sm" onClick={() => setOpened(opened + 1)}>
          Open a new shell
        </Button>
      }
    />
  );
}
