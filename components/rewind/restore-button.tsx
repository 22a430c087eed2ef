'use client';

import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { counted } from '@/common/text';
import { useCan } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { toast } from '@/components/ui/toast';
import type { Restored } from '@/server/console/changes/schemas';
import type { SessionView } from '@/server/console/sessions/schemas';
import { type RestoreTarget, useRestore } from './hooks';

const WAY_BACK = 'The present state is saved first, so you can undo this too. The agent is told.';

interface RestoreButtonProps {
  session: SessionView;
  target: RestoreTarget;
  icon: LucideIcon;
  label: string;
  title: string;
  description: string;
  confirmLabel: string;
  /** Shown in the dialog. */
  children?: ReactNode;
}

export function RestoreButton({
  session,
  target,
  icon,
  label,
  description,
  children,
  ...dialog
}: RestoreButtonProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const restore = useRestore(session.id);
  if (!useCan()('session.change', session) || session.deletedAt) return null;
  const close = (): void => {
    setAsking(false);
    restore.reset();
  };
  const onSuccess = (restored: Restored): void => {
    toast.success(describeRestored(restored));
    close();
  };
  return (
    <>
      <Button size="sm" icon={icon} onClick={() => setAsking(true)}>
        {label}
      </Button>
      <ConfirmDialog
        {...dialog}
        open={asking}
        onClose={close}
        description={`${description} ${WAY_BACK}`}
        loading={restore.isPending}
        error={restore.error}
        onConfirm={() => restore.mutate(target, { onSuccess })}
      >
        {children}
      </ConfirmDialog>
    </>
  );
}

export function describeRestored({ fileCount, git }: Pick<Restored, 'fileCount' | 'git'>): string {
  const parts = [fileCount > 0 && counted(fileCount, 'file'), git && 'git’s commits and branches'].filter(Boolean);
  return parts.length > 0 ? `Restored ${parts.join(' and ')}` : 'Nothing needed to change';
}
