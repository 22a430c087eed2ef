import type { Role } from '@/common/permissions';

export const ROLE_WORDS: Record<Role, { label: string; withArticle: string; hint: string }> = {
  member: {
    label: 'Member',
    withArticle: 'a member',
    hint: 'Runs their own sessions and decides the requests meant for them. Can read the rules.',
  },
  owner: {
    label: 'Owner',
    withArticle: 'an owner',
    hint: 'Sees every session, decides any request, and manages rules, projects and people.',
  },
};
