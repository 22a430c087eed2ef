'use client';

import { FlaskConical, Gauge, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { GUARDED_SHELL } from '@/common/agents/shell';
import { adviseOnLimit, describeLimitReached } from '@/common/session-limits';
import { CheckpointNotice } from '@/components/rewind/left-out';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Untrusted } from '@/components/ui/code';
import type { SessionView } from '@/server/console/sessions/schemas';
import { ResumeButton } from './session-actions';

/** What a person should know about a running session before reading on. */
export function SessionNotices({ session }: { session: SessionView }): ReactNode {
  const { endedAt, guardSilent, pausedAtLimit, dryRun, revision, currentRevision, projectId } = session;
  if (session.deletedAt)
    return (
      <Callout>This session was deleted, and its files are gone. Its record stays until retention ends it.</Callout>
    );
  const isHomeShell = !projectId && session.agent === GUARDED_SHELL.id;
  if (endedAt && !projectId) {
    const back = <ButtonLink href="/settings/account">Back to your account</ButtonLink>;
    return (
      <Callout action={back}>
        {isHomeShell
          ? 'This shell has closed. New sessions start with what you left in your home.'
          : 'This sign-in terminal has closed. Your account shows whether you are signed in.'}
      </Callout>
    );
  }
  if (endedAt) return null;
  return (
    <>
      {isHomeShell && (
        <Callout>
          This is a plain shell in your real home folder. Its commands are not checked, and cannot be undone. New
          sessions start with what you leave here.
        </Callout>
      )}
      {guardSilent && (
        <Callout tone="danger" title="Guard not reporting" action={<ResumeButton session={session} label="Restart" />}>
          The agent is paused, because its hook is not calling the guard. Activity lists any call that ran unchecked. A
          restart wires the hook again and continues the conversation.
        </Callout>
      )}
      {pausedAtLimit && (
        <Callout
          tone="guard"
          icon={Gauge}
          title="Paused at a limit"
          action={<ResumeButton session={session} label="Restart" />}
        >
          <Untrusted>{describeLimitReached(pausedAtLimit)}</Untrusted> {adviseOnLimit(pausedAtLimit)}
        </Callout>
      )}
      <CheckpointNotice session={session} />
      {dryRun && (
        <Callout tone="danger" icon={FlaskConical}>
          This is a dry run: every call really runs. Activity shows what the rules would have done.
        </Callout>
      )}
      {projectId && revision < currentRevision && (
        <Callout icon={History} action={<ResumeButton session={session} label="Restart on the current one" />}>
          This session is on an older revision of the guardrails. Revision {currentRevision} has been saved since.
        </Callout>
      )}
    </>
  );
}
