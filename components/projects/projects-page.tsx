'use client';

import { FolderGit2, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/me';
import { Button, EmptyState, List, Page, QueryState, Row, RowText } from '@/components/ui';
import { AddProjectDialog } from './add-project-dialog';
import { useProjects } from './hooks';

export function ProjectsPage(): ReactNode {
  const projects = useProjects();
  const manages = useCan()('projects.manage');
  const [adding, setAdding] = useState(false);
  const add = manages && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add project
    </Button>
  );
  return (
    <Page
      title="Projects"
      description="Each session gets its own checkout and branch of one of these."
      actions={Boolean(projects.data?.length) && add}
    >
      <QueryState query={projects}>
        {(items) =>
          items.length === 0 ? (
            <EmptyState icon={FolderGit2} title="No projects yet" action={add}>
              {manages ? 'Add a git repository, or an empty project to try things in.' : 'Ask an owner to add one.'}
            </EmptyState>
          ) : (
            <List>
              {items.map(({ id, name, repository }) => (
                <Row key={id}>
                  <RowText title={name}>{repository ?? 'Starts empty'}</RowText>
                </Row>
              ))}
            </List>
          )
        }
      </QueryState>
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
