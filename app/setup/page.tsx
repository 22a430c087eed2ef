export { SetupScreen as default } from '@/components/doorway/setup-screen';
