export { SignInScreen as default } from '@/components/doorway/sign-in-screen';
