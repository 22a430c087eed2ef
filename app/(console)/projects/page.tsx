import { type ReactNode, Suspense } from 'react';
import { ProjectsScreen } from '@/components/projects/projects-screen';

export default function ProjectsPage(): ReactNode {
  return (
    <Suspense>
      <ProjectsScreen />
    </Suspense>
  );
}
