'use client';

import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { ROLE_WORDS } from '@/components/people/roles';
import { joinFields, LinkScreen } from './link-screen';

export function InviteScreen(): ReactNode {
  return (
    <LinkScreen
      title="Join your team"
      check={(token) => call(api.invites.check.$post({ json: { token } }))}
      describe={({ invitedBy, role }) => `${invitedBy} invited you as ${ROLE_WORDS[role].withArticle}.`}
      fields={joinFields}
      submitLabel="Create account"
      submit={(json) => call(api.invites.accept.$post({ json }))}
    />
  );
}
