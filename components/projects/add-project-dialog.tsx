'use client';

import { type ReactNode, useState } from 'react';
import { faultAt } from '@/components/api/client';
import { Button, Dialog, ErrorCallout, Field, Input } from '@/components/ui';
import { useAddProject } from './hooks';

export function AddProjectDialog({ onClose }: { onClose: () => void }): ReactNode {
  const add = useAddProject();
  const [name, setName] = useState('');
  const [repository, setRepository] = useState('');
  const [nameFault, repositoryFault] = [faultAt(add.error, 'name'), faultAt(add.error, 'repository')];
  return (
    <Dialog
      title="Add a project"
      onClose={onClose}
      onSubmit={() => add.mutate({ name, repository }, { onSuccess: onClose })}
      footer={
        <Button type="submit" variant="primary" loading={add.isPending}>
          Add project
        </Button>
      }
    >
      <Field label="Name" error={nameFault}>
        <Input required value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <Field label="Repository" optional hint="A git URL, or a folder on this machine." error={repositoryFault}>
        <Input mono value={repository} onChange={(event) => setRepository(event.target.value)} />
      </Field>
      {!nameFault && !repositoryFault && <ErrorCallout error={add.error} />}
    </Dialog>
  );
}
