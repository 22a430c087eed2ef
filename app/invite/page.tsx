export { InviteScreen as default } from '@/components/doorway/invite-screen';
