'use client';

import { Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/me';
import { IconButton } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Untrusted } from '@/components/ui/code';
import { ConfirmDialog } from '@/components/ui/dialog';
import { toast } from '@/components/ui/toast';
import type { SessionView } from '@/server/console/sessions/schemas';
import { useDeleteSession, useUnsavedWork } from './hooks';

export function DeleteSessionButton({ session }: { session: SessionView }): ReactNode {
  const [asking, setAsking] = useState(false);
  if (!useCan()('session.change', session)) return null;
  return (
    <>
      <IconButton icon={Trash2} label="Delete session" onClick={() => setAsking(true)} />
      {asking && <DeleteDialog session={session} onClose={() => setAsking(false)} />}
    </>
  );
}

function DeleteDialog({ session, onClose }: { session: SessionView; onClose: () => void }): ReactNode {
  const router = useRouter();
  const { data, isFetching, error, refetch } = useUnsavedWork(session.id);
  const remove = useDeleteSession(session.id);
  const unsaved = data?.items ?? [];
  const loses = unsaved.length > 0;
  // Only the loss that is on screen is confirmed. Work made since then is refused, and shown in turn.
  const confirm = (): void =>
    void remove.mutateAsync(loses ? data?.fingerprint : undefined).then(
      () => {
        toast.success('Session deleted');
        router.replace('/sessions');
      },
      () => refetch(),
    );
  return (
    <ConfirmDialog
      onClose={onClose}
      title="Delete this session?"
      description={`${session.endedAt ? '' : 'It will be stopped. '}Its checkout, with its ignored files, and its checkpoints are removed for good. Its Activity stays, and so does what was pushed.`}
      confirmLabel={loses ? 'Delete and lose this work' : 'Delete session'}
      danger
      loading={isFetching || remove.isPending}
      error={error ?? (loses && !remove.variables ? null : remove.error)}
      onConfirm={confirm}
    >
      {loses && (
        <Callout tone="danger" title="This work exists nowhere else">
          <ul className="list-disc pl-4">
            {unsaved.map((loss) => (
              <li key={loss}>
                <Untrusted>{loss}</Untrusted>
              </li>
            ))}
          </ul>
        </Callout>
      )}
    </ConfirmDialog>
  );
}
