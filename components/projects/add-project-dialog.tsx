'use client';

import type { ReactNode } from 'react';
import { TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { Segmented } from '@/components/ui/choice';
import type { ProjectSource } from '@/server/console/projects/schemas';
import { AccessProblem } from './access-problem';
import { addProject } from './hooks';

const SOURCES = [
  { value: 'remote', label: 'Git URL' },
  { value: 'local', label: 'Folder on this machine' },
  { value: 'empty', label: 'Empty' },
] as const;

const ADDRESSES = {
  remote: {
    label: 'Repository',
    placeholder: 'https://github.com/acme/shop.git',
    hint: 'HTTPS or git@. Each person uses their own git token for a private one.',
  },
  local: {
    label: 'Folder',
    placeholder: '/home/you/shop',
    hint: 'The full path of a git repository. Sessions get its commits, and never touch the folder.',
  },
};

function nameIn(repository: string): string {
  return repository.trim().match(/[/:]([^/:]+?)(\.git)?\/?$/)?.[1] ?? '';
}

export function AddProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: { source: 'remote' as ProjectSource, repository: '', name: '', addAnyway: false },
    send({ source, name, repository: typed, addAnyway }) {
      const repository = source === 'empty' ? undefined : typed.trim();
      const isRemote = Boolean(repository && !/^(\/|file:)/.test(repository));
      return addProject({ name, repository, testAccess: isRemote && !addAnyway });
    },
    onSuccess: ({ problem }) => problem || onClose(),
  });
  const { source, repository } = form.watch();
  const { variables: tried, data } = form.request;
  const problem = source !== 'empty' && tried?.repository === repository ? data?.problem : undefined;

  /** The name follows the address until the person gives their own. */
  function suggestName(): void {
    if (form.getValues('name') === nameIn(repository)) form.setValue('name', nameIn(form.getValues('repository')));
  }

  const addAnyway = (): void => form.request.mutate({ ...form.getValues(), addAnyway: true });
  return (
    <FormDialog
      title="Add a project"
      form={form}
      submitLabel="Add project"
      disabled={Boolean(problem)}
      actions={problem && <Button onClick={addAnyway}>Add anyway</Button>}
      onClose={onClose}
    >
      <Segmented
        label="Source"
        options={SOURCES}
        value={source}
        onValueChange={(next) => form.setValue('source', next)}
        className="w-full!"
      />
      {source === 'empty' ? (
        <p className="text-muted">Each session starts in a new git repository, and its work leaves as a patch.</p>
      ) : (
        <TextField mono {...ADDRESSES[source]} {...form.field('repository', { onChange: suggestName })} />
      )}
      <TextField label="Name" {...form.field('name')} />
      <AccessProblem repository={repository} problem={problem} onRetry={form.submit} />
    </FormDialog>
  );
}
