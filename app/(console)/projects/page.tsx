export { ProjectsPage as default } from '@/components/projects/projects-page';
