export { TeamKeysScreen as default } from '@/components/team-keys/team-keys-screen';
