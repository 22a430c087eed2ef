'use client';

import type { ReactNode } from 'react';
import { GitTokenPrompt } from '@/components/account/git-token-prompt';
import { faultAt } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { TextareaField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Code } from '@/components/ui/code';
import { toast } from '@/components/ui/toast';
import type { SessionView } from '@/server/console/sessions/schemas';
import { usePush } from './hooks';

interface PushDialogProps {
  session: SessionView;
  repository: string;
  /** Whether there is anything to commit first. */
  commits: boolean;
  onClose: () => void;
}

export function PushDialog({ session, repository, commits, onClose }: PushDialogProps): ReactNode {
  const push = usePush(session.id);
  const form = useForm({
    defaultValues: { message: commits ? session.name : '' },
    send: ({ message }) => push.mutateAsync(message),
    onSuccess() {
      toast.success(`Pushed ${session.branch}`);
      onClose();
    },
  });
  const mine = useMe().data?.id === session.personId;
  const tokenProblem = mine && faultAt(form.error, 'token');
  const label = commits ? 'Commit and push' : 'Push';
  return (
    <FormDialog
      title={label}
      description={
        <>
          To <Code>{session.branch}</Code>, as {mine ? 'you' : session.personName}. The project’s secret files stay
          behind.
        </>
      }
      submitLabel={label}
      // Saving the token pushes, and this button would leave it unsaved.
      disabled={Boolean(tokenProblem)}
      form={tokenProblem ? { ...form, error: null } : form}
      onClose={onClose}
    >
      {commits && <TextareaField label="Commit message" {...form.field('message')} />}
      {tokenProblem && <GitTokenPrompt repository={repository} problem={tokenProblem} onSaved={form.submit} />}
    </FormDialog>
  );
}
