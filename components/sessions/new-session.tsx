'use client';

import { FolderGit2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { GUARDED_SHELL } from '@/common/agents/shell';
import { SignedOutNotice } from '@/components/account/sign-ins';
import { useAgents } from '@/components/agents/hooks';
import { InstallControls } from '@/components/agents/install';
import { faultAt } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { usePreference } from '@/components/api/preference';
import { AccessProblem } from '@/components/projects/access-problem';
import { useAccess, useProjects } from '@/components/projects/hooks';
import { ButtonLink } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Checkbox } from '@/components/ui/choice';
import { FormDialog } from '@/components/ui/dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { Field } from '@/components/ui/field';
import { Input, Select, Textarea } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { type LaunchRequest, useLaunch } from './hooks';

const PERMISSION_MODE_LABELS: Record<NonNullable<LaunchRequest['permissionMode']>, string> = {
  bypass: 'Only the guard asks',
  edits: 'Agent asks, except for edits',
  manual: 'Agent asks as usual',
};

type Choices = Partial<LaunchRequest>;
const TEXT_FIELDS = ['projectId', 'baseBranch', 'agent', 'prompt', 'name', 'model'] as const;

export function NewSessionDialog({ projectId, onClose }: { projectId?: string; onClose: () => void }): ReactNode {
  const projects = useProjects();
  const { data: agents = [] } = useAgents();
  const launch = useLaunch();
  const can = useCan();
  const [last, remember] = usePreference<Choices>('new-session', {});
  const [edits, setEdits] = useState<Choices>({});
  const set = (changes: Choices): void => setEdits({ ...edits, ...changes });

  const wanted = edits.projectId ?? projectId ?? last.projectId;
  const project = projects.data?.find(({ id }) => id === wanted) ?? projects.data?.[0];
  const access = useAccess(project);
  const { branches = [], problem } = access.data ?? {};
  const choices = {
    agent: agents.find((agent) => agent.installedVersion)?.id ?? GUARDED_SHELL.id,
    ...last,
    ...(project?.id !== last.projectId && { baseBranch: '' }),
    ...edits,
    projectId: project?.id ?? '',
  };
  /** Undefined for the guarded shell. */
  const cli = agents.find(({ id }) => id === choices.agent);
  // A remembered branch may since have been deleted.
  if (branches.length > 0 && !branches.includes(choices.baseBranch ?? '')) choices.baseBranch = '';
  const ready = project && (!cli || cli.installedVersion) && !access.isLoading && !problem;

  function submit(): void {
    if (!ready) return;
    const optional = (text?: string): string | undefined => (text?.trim() ? text : undefined);
    // A dry run is never remembered: each one is a choice to run unguarded.
    const { prompt, name, dryRun, ...lasting } = choices;
    launch.mutate(
      { ...choices, name: optional(name), baseBranch: optional(choices.baseBranch), model: optional(choices.model) },
      { onSuccess: () => remember(lasting) },
    );
  }

  const fault = (name: string): string | undefined => faultAt(launch.error, name);
  const bind = (name: (typeof TEXT_FIELDS)[number] | 'permissionMode', reset?: Choices) => ({
    value: choices[name] ?? '',
    onChange: (event: { target: { value: string } }) => set({ ...reset, [name]: event.target.value }),
  });

  return (
    <FormDialog
      title="New session"
      onClose={onClose}
      onSubmit={submit}
      submitLabel="Start session"
      disabled={!ready}
      loading={launch.isPending || launch.isSuccess}
    >
      <QueryState query={projects}>
        {(list) =>
          list.length === 0 ? (
            <NoProjects />
          ) : (
            <>
              <div className="grid grid-cols-2 gap-4">
                <Field label="Project" error={fault('projectId')}>
                  <Select {...bind('projectId', { baseBranch: '' })}>
                    {list.map(({ id, name }) => (
                      <option key={id} value={id}>
                        {name}
                      </option>
                    ))}
                  </Select>
                </Field>
                <Field label="Base branch" error={fault('baseBranch')}>
                  {branches.length > 0 ? (
                    <Select {...bind('baseBranch')}>
                      {branches.map((branch, index) => (
                        <option key={branch} value={index === 0 ? '' : branch}>
                          {branch}
                        </option>
                      ))}
                    </Select>
                  ) : (
                    <Input mono placeholder={access.isLoading ? 'Fetching…' : 'The default'} {...bind('baseBranch')} />
                  )}
                </Field>
              </div>
              <AccessProblem
                repository={project?.repository ?? ''}
                problem={problem}
                onRetry={() => access.refetch()}
              />
              <Field label="Agent" error={fault('agent')}>
                <Select {...bind('agent', { model: '' })}>
                  {agents.map(({ id, name, installedVersion }) => (
                    <option key={id} value={id}>
                      {installedVersion ? name : `${name} (not installed)`}
                    </option>
                  ))}
                  <option value={GUARDED_SHELL.id}>{GUARDED_SHELL.name} (needs no API key)</option>
                </Select>
              </Field>
              {cli && !cli.installedVersion && (
                <Callout title={`${cli.name} is not installed`} action={<InstallControls agent={cli} />}>
                  {cli.install?.error ?? (!can('agents.install') && 'An owner can install it in Settings → Agents.')}
                </Callout>
              )}
              {cli && <SignedOutNotice agent={cli.id} projectId={choices.projectId} />}
              <Field label={cli ? 'Prompt' : 'Commands'} optional error={fault('prompt')}>
                <Textarea
                  mono={!cli}
                  rows={4}
                  autoFocus
                  placeholder={cli ? 'What should the agent do?' : 'One on each line. Each goes through the guard.'}
                  onKeyDown={(event) => event.key === 'Enter' && (event.metaKey || event.ctrlKey) && submit()}
                  {...bind('prompt')}
                />
              </Field>
              <Field label="Name" optional error={fault('name')}>
                <Input placeholder="Taken from the first line" autoComplete="off" {...bind('name')} />
              </Field>
              {cli && (
                <div className="grid gap-4 sm:grid-cols-2">
                  <Field label="Model" error={fault('model')}>
                    <Input mono placeholder="The default" {...bind('model')} />
                  </Field>
                  <Field label="Permission mode">
                    <Select {...bind('permissionMode')}>
                      {Object.entries(PERMISSION_MODE_LABELS).map(([mode, label]) => (
                        <option key={mode} value={mode}>
                          {label}
                        </option>
                      ))}
                    </Select>
                  </Field>
                </div>
              )}
              <Checkbox
                label="Read-only database"
                hint="Stops SQL that would write."
                checked={choices.readOnlyDb ?? false}
                onCheckedChange={(readOnlyDb) => set({ readOnlyDb })}
              />
              {can('sessions.launchDryRun') && (
                <Checkbox
                  label="Dry run"
                  hint="Logs what the rules would do, and enforces none. Every call really runs."
                  checked={choices.dryRun ?? false}
                  onCheckedChange={(dryRun) => set({ dryRun })}
                />
              )}
            </>
          )
        }
      </QueryState>
      {!TEXT_FIELDS.some(fault) && <ErrorCallout error={launch.error} />}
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
