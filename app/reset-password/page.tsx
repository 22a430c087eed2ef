export { ResetPasswordScreen as default } from '@/components/doorway/reset-password-screen';
