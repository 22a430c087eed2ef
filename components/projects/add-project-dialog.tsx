'use client';

import { type ReactNode, useState } from 'react';
import { faultAt } from '@/components/api/client';
import { FormError } from '@/components/api/form';
import { Button } from '@/components/ui/button';
import { Segmented } from '@/components/ui/choice';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { ProjectSource } from '@/server/console/projects/schemas';
import { AccessProblem } from './access-problem';
import { useAddProject } from './hooks';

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

export function AddProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useAddProject();
  const [source, setSource] = useState<ProjectSource>('remote');
  const [address, setAddress] = useState('');
  const [typedName, setTypedName] = useState<string>();
  const repository = source === 'empty' ? undefined : address.trim();
  const name = typedName ?? repository?.match(/[/:]([^/:]+?)(\.git)?\/?$/)?.[1] ?? '';
  const problem = add.variables?.repository === repository ? add.data?.problem : undefined;
  const submit = (testAccess = Boolean(repository && !/^(\/|file:)/.test(repository))): void =>
    add.mutate({ name, repository, testAccess }, { onSuccess: (result) => result.problem || onClose() });

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {problem && <Button onClick={() => submit(false)}>Add anyway</Button>}
      <Button type="submit" variant="primary" disabled={Boolean(problem)} loading={add.isPending}>
        Add project
      </Button>
    </>
  );
  return (
    <Dialog title="Add a project" onClose={onClose} onSubmit={() => submit()} footer={footer}>
      <Segmented label="Source" options={SOURCES} value={source} onValueChange={setSource} className="w-full!" />
      {source === 'empty' ? (
        <p className="text-muted">Each session starts in a new git repository, and its work leaves as a patch.</p>
      ) : (
        <Field label={ADDRESSES[source].label} hint={ADDRESSES[source].hint} error={faultAt(add.error, 'repository')}>
          <Input
            mono
            required
            placeholder={ADDRESSES[source].placeholder}
            value={address}
            onChange={(event) => setAddress(event.target.value)}
          />
        </Field>
      )}
      <Field label="Name" error={faultAt(add.error, 'name')}>
        <Input required autoComplete="off" value={name} onChange={(event) => setTypedName(event.target.value)} />
      </Field>
      <AccessProblem repository={address} problem={problem} onRetry={() => submit()} />
      <FormError error={add.error} />
    </Dialog>
  );
}
