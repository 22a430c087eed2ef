export { UsageScreen as default } from '@/components/usage/usage-screen';
