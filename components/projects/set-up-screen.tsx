// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shown to people, who write them in values
'use client';

import { type ReactNode, useState } from 'react';
import { queryKeys } from '@/common/query-keys';
import { StoredValues } from '@/components/account/stored-values';
import { VARIABLE_WORDS } from '@/components/account/value-kind';
import { TextareaField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Page, Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { ProjectView } from '@/server/console/projects/schemas';
import { projectValues, saveSetUpCommand, useRemoveProject, useSetUp } from './hooks';
import { LeaveOutSection } from './leave-out-section';
import { LimitsSection } from './limits-section';
import { ServicesSection } from './services-section';

const valueHint = '${SESSION_NAME} and ${SESSION_PORT_FIRST} are filled in for each session.';
const FILE_WORDS = { noun: 'file', nameLabel: 'Path', namePlaceholder: '.env', valueLabel: 'Content', multiline: true };

export function SetUpScreen({ project }: { project: ProjectView }): ReactNode {
  const { id, name, repository } = project;
  return (
    <Page
      title={name}
      description={repository ? <span className="font-mono text-xs">{repository}</span> : 'Starts empty'}
      back={{ href: '/projects', label: 'Projects' }}
      actions={<RemoveButton project={project} />}
      width="narrow"
    >
      <QueryState query={useSetUp(id)}>
        {({ command, leaveOut, limits, defaultLimits, services, variables, files }) => (
          <>
            <CommandSection key={id} id={id} command={command} />
            <StoredValues
              title="Variables"
              description="Everyone who launches a session here gets them, and could read them in it. Model keys stay outside the session."
              kind={{ ...VARIABLE_WORDS, valueHint, ...projectValues(id, 'variables') }}
              items={variables}
            />
            <StoredValues
              title="Files"
              description="Written into each new checkout, and kept out of commits, diffs and patches."
              kind={{ ...FILE_WORDS, valueHint, ...projectValues(id, 'files') }}
              items={files}
            />
            <ServicesSection key={`services ${id}`} id={id} services={services} />
            <LimitsSection key={`limits ${id}`} {...{ id, limits, defaultLimits }} />
            <LeaveOutSection key={`leave-out ${id}`} id={id} leaveOut={leaveOut} />
          </>
        )}
      </QueryState>
    </Page>
  );
}

function CommandSection({ id, command }: { id: string; command: string }): ReactNode {
  const form = useSavedForm({
    saved: { command },
    queryKey: queryKeys.projects,
    send: (values) => saveSetUpCommand(id, values),
    announcement: 'Set-up command saved',
  });
  return (
    <Section
      title="Set-up"
      description="Runs once in each new checkout, as the person’s account, before the agent starts."
    >
      <Card>
        <Form form={form}>
          <TextareaField
            label="Set-up command"
            hint="Runs with bash -e, and a failure stops the launch. Each session has its own $SESSION_NAME, and ten ports from $PORT."
            mono
            rows={5}
            required={false}
            placeholder="npm ci"
            {...form.field('command')}
          />
          <Submit form={form} className="self-start">
            Save command
          </Submit>
        </Form>
      </Card>
    </Section>
  );
}

function RemoveButton({ project }: { project: ProjectView }): ReactNode {
  const [asking, setAsking] = useState(false);
  const remove = useRemoveProject(project.id);
  return (
    <>
      <Button onClick={() => setAsking(true)}>Remove project</Button>
      <ConfirmDialog
        open={asking}
        onClose={() => setAsking(false)}
        title={`Remove ${project.name}?`}
        description="Its set-up command, variables and files are deleted. The repository itself is not touched."
        confirmLabel="Remove"
        danger
        loading={remove.isPending}
        error={remove.error}
        onConfirm={() => remove.mutate()}
      />
    </>
  );
}
