'use client';

import { FolderGit2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { GUARDED_SHELL } from '@/common/agents/shell';
import { SignInNotice } from '@/components/account/sign-ins';
import { useAgents } from '@/components/agents/hooks';
import { InstallControls } from '@/components/agents/install';
import { useCan } from '@/components/api/me';
import { usePreference } from '@/components/api/preference';
import { SelectField, TextareaField, TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { AccessProblem } from '@/components/projects/access-problem';
import { useAccess, useProjects } from '@/components/projects/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/choice';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { type LaunchRequest, useLaunch } from './hooks';

const PERMISSION_MODE_LABELS: Record<NonNullable<LaunchRequest['permissionMode']>, string> = {
  bypass: 'Only the guard asks',
  edits: 'Agent asks, except for edits',
  manual: 'Agent asks as usual',
};

type Choices = Partial<LaunchRequest>;

const optional = (text?: string): string | undefined => (text?.trim() ? text : undefined);

export function NewSessionDialog({ projectId, onClose }: { projectId?: string; onClose: () => void }): ReactNode {
  const projects = useProjects();
  const { data: agents = [] } = useAgents();
  const launch = useLaunch();
  const can = useCan();
  const [last, remember] = usePreference<Choices>('new-session', {});
  const findProject = (wanted?: string) => projects.data?.find(({ id }) => id === wanted) ?? projects.data?.[0];
  const firstProjectId = findProject(projectId ?? last.projectId)?.id ?? '';
  const form = useForm<LaunchRequest, { id: string }>({
    // These settle as the lists arrive.
    values: {
      projectId: firstProjectId,
      baseBranch: (firstProjectId === last.projectId && last.baseBranch) || '',
      agent: last.agent ?? agents.find((agent) => agent.installedVersion)?.id ?? 'shell',
      prompt: '',
      name: '',
      model: last.model ?? '',
      permissionMode: last.permissionMode ?? 'bypass',
      readOnlyDb: last.readOnlyDb ?? false,
      dryRun: false,
    },
    resetOptions: { keepDirtyValues: true },
    send: (values) =>
      launch.mutateAsync({
        ...values,
        name: optional(values.name),
        baseBranch: optional(baseBranch),
        model: optional(values.model),
      }),
    // A dry run is never remembered: each one is a choice to run unguarded.
    onSuccess: (_, { prompt, name, dryRun, ...lasting }) => remember(lasting),
  });
  const choices = form.watch();
  const project = findProject(choices.projectId);
  const access = useAccess(project);
  const { branches = [], problem } = access.data ?? {};
  // A remembered branch may since have been deleted.
  const baseBranch: string | undefined =
    branches.length === 0 || branches.includes(choices.baseBranch ?? '') ? choices.baseBranch : '';
  /** Undefined for the guarded shell. */
  const cli = agents.find(({ id }) => id === choices.agent);
  const ready = project && (!cli || cli.installedVersion) && !access.isLoading && !problem && !form.request.isSuccess;

  /** Controlled, since a list's options may arrive after its value. Choosing one clears the field that depends on it. */
  const choice = (name: 'projectId' | 'baseBranch' | 'agent', dependent?: 'baseBranch' | 'model') => ({
    ...form.field(name, { onChange: () => dependent && form.setValue(dependent, '', { shouldDirty: true }) }),
    value: name === 'baseBranch' ? baseBranch : choices[name],
  });

  return (
    <FormDialog
      title="New session"
      form={form}
      onClose={onClose}
      submitLabel="Start session"
      disabled={!ready}
      loading={form.request.isSuccess}
    >
      <QueryState query={projects}>
        {(list) =>
          list.length === 0 ? (
            <NoProjects />
          ) : (
            <>
              <div className="grid grid-cols-2 gap-4">
                <SelectField label="Project" {...choice('projectId', 'baseBranch')}>
                  {list.map(({ id, name }) => (
                    <option key={id} value={id}>
                      {name}
                    </option>
                  ))}
                </SelectField>
                {branches.length > 0 ? (
                  <SelectField label="Base branch" {...choice('baseBranch')}>
                    {branches.map((branch, index) => (
                      <option key={branch} value={index === 0 ? '' : branch}>
                        {branch}
                      </option>
                    ))}
                  </SelectField>
                ) : (
                  <TextField
                    label="Base branch"
                    mono
                    required={false}
                    placeholder={access.isLoading ? 'Fetching…' : 'The default'}
                    {...form.field('baseBranch')}
                  />
                )}
              </div>
              <AccessProblem
                repository={project?.repository ?? ''}
                problem={problem}
                onRetry={() => access.refetch()}
              />
              <SelectField label="Agent" {...choice('agent', 'model')}>
                {agents.map(({ id, name, installedVersion }) => (
                  <option key={id} value={id}>
                    {installedVersion ? name : `${name} (not installed)`}
                  </option>
                ))}
                <option value={GUARDED_SHELL.id}>{GUARDED_SHELL.name} (needs no API key)</option>
              </SelectField>
              {cli && !cli.installedVersion && (
                <Callout title={`${cli.name} is not installed`} action={<InstallControls agent={cli} />}>
                  {cli.install?.error ?? (!can('agents.install') && 'An owner can install it in Settings → Agents.')}
                </Callout>
              )}
              {cli && <SignInNotice agent={cli.id} projectId={choices.projectId} />}
              <TextareaField
                label={cli ? 'Prompt' : 'Commands'}
                optional
                mono={!cli}
                rows={4}
                autoFocus
                placeholder={cli ? 'What should the agent do?' : 'One on each line. Each goes through the guard.'}
                onKeyDown={(event) =>
                  event.key === 'Enter' && (event.metaKey || event.ctrlKey) && ready && form.submit()
                }
                {...form.field('prompt')}
              />
              <TextField label="Name" optional placeholder="Taken from the first line" {...form.field('name')} />
              {cli && (
                <div className="grid gap-4 sm:grid-cols-2">
                  <TextField label="Model" mono required={false} placeholder="The default" {...form.field('model')} />
                  <SelectField label="Permission mode" {...form.field('permissionMode')}>
                    {Object.entries(PERMISSION_MODE_LABELS).map(([mode, label]) => (
                      <option key={mode} value={mode}>
                        {label}
                      </option>
                    ))}
                  </SelectField>
                </div>
              )}
              <Checkbox
                label="Read-only database"
                hint="Stops SQL that would write."
                checked={choices.readOnlyDb ?? false}
                onCheckedChange={(readOnlyDb) => form.setValue('readOnlyDb', readOnlyDb, { shouldDirty: true })}
              />
              {can('sessions.launchDryRun') && (
                <Checkbox
                  label="Dry run"
                  hint="Logs what the rules would do, and enforces none. Every call really runs."
                  checked={choices.dryRun ?? false}
                  onCheckedChange={(dryRun) => form.setValue('dryRun', dryRun, { shouldDirty: true })}
                />
              )}
            </>
          )
        }
      </QueryState>
    </FormDialog>
  );
}

function NoProjects(): ReactNode {
  const owner = useCan()('projects.manage');
  return (
    <EmptyState
      icon={FolderGit2}
      title="A session needs a project"
      action={owner && <ButtonLink href="/projects">Add a project</ButtonLink>}
    >
      {owner ? 'An empty one will do for a first try.' : 'Ask an owner to add one.'}
    </EmptyState>
  );
}
