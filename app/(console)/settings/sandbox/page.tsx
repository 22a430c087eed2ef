export { SandboxScreen as default } from '@/components/sandbox/sandbox-screen';
