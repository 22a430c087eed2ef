'use client';

import type { ReactNode } from 'react';
import { GitTokenPrompt } from '@/components/account/git-token-prompt';
import { faultAt } from '@/components/api/client';
import { textOf } from '@/components/api/form';
import { useMe } from '@/components/api/me';
import { ErrorCallout } from '@/components/ui/callout';
import { Code } from '@/components/ui/code';
import { FormDialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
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
  const mine = useMe().data?.id === session.personId;
  const tokenProblem = mine && faultAt(push.error, 'token');
  const label = commits ? 'Commit and push' : 'Push';
  const send = (message: string): void =>
    push.mutate(message, {
      onSuccess() {
        toast.success(`Pushed ${session.branch}`);
        onClose();
      },
    });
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
      loading={push.isPending}
      onSubmit={(values) => send(textOf(values, 'message'))}
      onClose={onClose}
    >
      {commits && (
        <Field label="Commit message">
          <Textarea name="message" required defaultValue={session.name} />
        </Field>
      )}
      {tokenProblem ? (
        <GitTokenPrompt repository={repository} problem={tokenProblem} onSaved={() => send(push.variables ?? '')} />
      ) : (
        <ErrorCallout error={push.error} />
      )}
    </FormDialog>
  );
}
