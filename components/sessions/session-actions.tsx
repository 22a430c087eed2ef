'use client';

import { CircleStop, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/me';
import { DeleteSessionButton } from '@/components/changes/delete-session';
import { TextareaField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import type { SessionView } from '@/server/console/sessions/schemas';
import { resumeSession, useStop } from './hooks';
import { rulesName } from './status';

export function SessionActions({ session }: { session: SessionView }): ReactNode {
  const can = useCan();
  if (session.deletedAt) return null;
  return (
    <>
      <DeleteSessionButton session={session} />
      {!session.endedAt && can('session.stop', session) && <StopButton session={session} />}
      {session.endedAt && <ResumeButton session={session} label="Resume" />}
    </>
  );
}

function StopButton({ session }: { session: SessionView }): ReactNode {
  const [asking, setAsking] = useState(false);
  const stop = useStop(session.id);
  return (
    <>
      <Button icon={CircleStop} onClick={() => setAsking(true)}>
        Stop
      </Button>
      <ConfirmDialog
        open={asking}
        onClose={() => setAsking(false)}
        title="Stop this session?"
        description="The agent and every process it started will end. Its files stay, and you can resume it later."
        confirmLabel="Stop session"
        danger
        loading={stop.isPending}
        error={stop.error}
        onConfirm={() => stop.mutate(undefined, { onSuccess: () => setAsking(false) })}
      />
    </>
  );
}

/** Resumes an ended session, or restarts a running one. */
export function ResumeButton({ session, label }: { session: SessionView; label: string }): ReactNode {
  const [asking, setAsking] = useState(false);
  const can = useCan();
  if (!session.projectId || !can('session.change', session)) return null;

  return (
    <>
      <Button variant={session.endedAt ? 'primary' : 'secondary'} icon={Play} onClick={() => setAsking(true)}>
        {label}
      </Button>
      {asking && <ResumeDialog session={session} onClose={() => setAsking(false)} />}
    </>
  );
}

function ResumeDialog({ session, onClose }: { session: SessionView; onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: { prompt: '' },
    send: ({ prompt }) => resumeSession(session.id, prompt.trim() || undefined),
    onSuccess: onClose,
  });
  const isShell = session.agent === 'shell';
  const verb = session.endedAt ? 'Resume' : 'Restart';
  return (
    <FormDialog
      size="sm"
      title={`${verb} this session`}
      description={`${session.endedAt ? '' : 'What is running now will be stopped. '}${isShell ? 'A new shell starts' : 'The conversation continues'} in the same checkout, with ${rulesName(session.currentRevision)}.`}
      submitLabel={`${verb} session`}
      form={form}
      onClose={onClose}
    >
      <TextareaField
        label={isShell ? 'Commands' : 'Prompt'}
        optional
        mono={isShell}
        placeholder={isShell ? 'One on each line' : 'What to do next'}
        {...form.field('prompt')}
      />
    </FormDialog>
  );
}
