'use client';

import { CircleStop, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { findManifest } from '@/common/agents';
import { useCan } from '@/components/api/me';
import { DeleteSessionButton } from '@/components/changes/delete-session';
import { Button } from '@/components/ui/button';
import { ErrorCallout } from '@/components/ui/callout';
import { ConfirmDialog, FormDialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import type { SessionView } from '@/server/console/sessions/schemas';
import { useResume, useStop } from './hooks';
import { rulesName } from './status';

export function SessionActions({ session }: { session: SessionView }): ReactNode {
  const can = useCan();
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
  const resume = useResume(session.id);
  const can = useCan();
  if (!session.projectId || !can('session.change', session)) return null;

  const isShell = findManifest(session.agent)?.takes === 'command';
  const verb = session.endedAt ? 'Resume' : 'Restart';
  const close = (): void => setAsking(false);
  return (
    <>
      <Button variant={session.endedAt ? 'primary' : 'secondary'} icon={Play} onClick={() => setAsking(true)}>
        {label}
      </Button>
      <FormDialog
        open={asking}
        onClose={close}
        size="sm"
        title={`${verb} this session`}
        description={`${session.endedAt ? '' : 'What is running now will be stopped. '}${isShell ? 'A new shell starts' : 'The conversation continues'} in the same checkout, with ${rulesName(session.currentRevision)}.`}
        submitLabel={`${verb} session`}
        loading={resume.isPending}
        onSubmit={(values) => resume.mutate(`${values.get('prompt')}`.trim() || undefined, { onSuccess: close })}
      >
        <Field label={isShell ? 'Commands' : 'Prompt'} optional>
          <Textarea name="prompt" mono={isShell} placeholder={isShell ? 'One on each line' : 'What to do next'} />
        </Field>
        <ErrorCallout error={resume.error} />
      </FormDialog>
    </>
  );
}
