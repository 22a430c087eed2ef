export { SetupPage as default } from '@/components/people/setup-page';
