export { InvitePage as default } from '@/components/people/invite-page';
