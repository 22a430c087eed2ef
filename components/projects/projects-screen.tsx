'use client';

import { Folder, FolderGit2, FolderOpen, type LucideIcon, Plus } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { counted } from '@/common/text';
import { useCan } from '@/components/api/me';
import { Button, ButtonLink } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { ProjectSource, ProjectView } from '@/server/console/projects/schemas';
import { AddProjectDialog } from './add-project-dialog';
import { useProjects } from './hooks';
import { SetUpScreen } from './set-up-screen';

const ICONS: Record<ProjectSource, LucideIcon> = { remote: FolderGit2, local: FolderOpen, empty: Folder };

export function ProjectsScreen(): ReactNode {
  const projects = useProjects();
  const manages = useCan()('projects.manage');
  const [adding, setAdding] = useState(false);
  const chosenId = useSearchParams().get('set-up');
  const chosen = projects.data?.find(({ id }) => id === chosenId);
  if (chosen && manages) return <SetUpScreen project={chosen} />;

  const add = manages && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add project
    </Button>
  );
  return (
    <Page
      title="Projects"
      description="Each session gets its own checkout and branch."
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
              {items.map((project) => (
                <ProjectRow key={project.id} project={project} manages={manages} />
              ))}
            </List>
          )
        }
      </QueryState>
      {adding && <AddProjectDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function ProjectRow({ project, manages }: { project: ProjectView; manages: boolean }): ReactNode {
  const { id, name, source, repository, sessionCount } = project;
  const Icon = ICONS[source];
  return (
    <Row className="flex-wrap gap-y-2">
      <div className="flex min-w-0 flex-1 basis-64 items-center gap-3">
        <Icon className="text-muted" />
        <RowText title={name}>{repository ? <span className="font-mono">{repository}</span> : 'Starts empty'}</RowText>
      </div>
      <div className="flex items-center gap-2 max-sm:pl-7">
        {manages && sessionCount > 0 && (
          <Link
            href={`/sessions?project=${id}`}
            className="mr-1 rounded-sm py-1 text-muted text-xs hover:text-fg max-sm:order-last"
          >
            {counted(sessionCount, 'session')}
          </Link>
        )}
        {manages && (
          <ButtonLink size="sm" href={`/projects?set-up=${id}`} aria-label={`Set up ${name}`}>
            Set up
          </ButtonLink>
        )}
        <ButtonLink size="sm" href={`/sessions?new=${id}`} aria-label={`New session in ${name}`}>
          New session
        </ButtonLink>
      </div>
    </Row>
  );
}
