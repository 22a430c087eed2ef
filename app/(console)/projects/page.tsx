import { type ReactNode, Suspense } from 'react';
import { ProjectsPage } from '@/components/projects/projects-page';

export default function Projects(): ReactNode {
  return (
    <Suspense>
      <ProjectsPage />
    </Suspense>
  );
}
