export { ResetPasswordPage as default } from '@/components/people/reset-password-page';
