export { SetupScreen as default } from '@/components/auth/setup-screen';
