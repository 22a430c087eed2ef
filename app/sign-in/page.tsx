export { SignInPage as default } from '@/components/people/sign-in-page';
