'use client';

import clsx from 'clsx';
import { Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { GUARDED_SHELL } from '@/common/agents/shell';
import { useAgents } from '@/components/agents/hooks';
import { useCan, useStatus } from '@/components/api/me';
import { usePreference } from '@/components/api/preference';
import { usePeople } from '@/components/people/hooks';
import { AddProjectDialog } from '@/components/projects/add-project-dialog';
import { useProjects } from '@/components/projects/hooks';
import { Button, ButtonLink, IconButton } from '@/components/ui/button';
import { ErrorCallout } from '@/components/ui/callout';
import { List, Row, RowText } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Section } from '@/components/ui/page';
import { useLaunch } from './hooks';

/** Blocked as a recursive delete outside the workspace. Harmless if it ran: no account may write there. */
const HARMLESS_BLOCK = 'rm -rf /srv/agent-guard-demo';

/** A newcomer's first steps, until they are done or dismissed. */
export function Checklist({ onNewSession }: { onNewSession: () => void }): ReactNode {
  const done = useStatus().data?.checklist;
  const project = useProjects().data?.[0];
  const launch = useLaunch();
  const can = useCan();
  const [adding, setAdding] = useState(false);
  const [dismissed, setDismissed] = usePreference('checklist-dismissed', false);
  const agents = useAgents().data;
  const people = usePeople().data?.items;
  if (!done || !agents || !people || dismissed) return null;

  const tryBlock = (): void =>
    project &&
    launch.mutate({ projectId: project.id, agent: GUARDED_SHELL.id, name: 'See a block', prompt: HARMLESS_BLOCK });
  const steps = [
    {
      done: done.project,
      title: 'Add a project',
      hint: can('projects.manage') ? 'A git repository, or an empty one to try things in.' : 'Ask an owner to add one.',
      action: can('projects.manage') && (
        <Button variant="primary" onClick={() => setAdding(true)}>
          Add a project
        </Button>
      ),
    },
    {
      done: done.session,
      title: 'Start a session',
      hint: 'A coding agent, or the guarded shell, which needs no API key.',
      action: (
        <Button disabled={!project} onClick={onNewSession}>
          Start a session
        </Button>
      ),
    },
    {
      done: done.block,
      title: 'See a block',
      hint: (
        <>
          Opens a guarded shell that tries <Code>{HARMLESS_BLOCK}</Code>, which would do no harm if it ran.
        </>
      ),
      action: (
        <Button
          variant={project ? 'primary' : 'secondary'}
          disabled={!project}
          loading={launch.isPending}
          onClick={tryBlock}
        >
          Try it
        </Button>
      ),
    },
    can('agents.install') && {
      done: agents.some((agent) => agent.installedVersion),
      title: 'Install an agent',
      hint: 'Claude Code, Codex or Gemini CLI, for everyone’s account.',
      action: <ButtonLink href="/settings/agents">Choose one</ButtonLink>,
    },
    can('people.manage') && {
      done: people.length > 1,
      title: 'Invite your team',
      hint: 'Each person gets a Linux account of their own.',
      action: <ButtonLink href="/settings/people">Invite</ButtonLink>,
    },
  ].filter((step) => step !== false);
  if (steps.every((step) => step.done)) return null;

  return (
    <Section
      title="Get started"
      actions={<IconButton icon={X} size="sm" label="Hide these steps" onClick={() => setDismissed(true)} />}
    >
      <List>
        {steps.map((step, index) => (
          // Once there are sessions to look at, finished steps only push them down.
          <Row key={step.title} hidden={step.done && done.block}>
            <span
              className={clsx(
                'grid size-6 shrink-0 place-items-center rounded-full border font-medium text-xs',
                step.done ? 'border-success-line bg-success-soft text-success' : 'border-line-strong text-muted',
              )}
            >
              {step.done ? <Check role="img" aria-label="Done" /> : index + 1}
            </span>
            <RowText title={step.title}>{!step.done && step.hint}</RowText>
            {!step.done && step.action}
          </Row>
        ))}
      </List>
      <ErrorCallout error={launch.error} />
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
    </Section>
  );
}
