'use client';

import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { joinFields, joinInput, LinkPage } from './link-page';
import { ROLE_WORDS } from './roles';

export function InvitePage(): ReactNode {
  return (
    <LinkPage
      title="Join your team"
      check={(token) => call(api.invites.check.$post({ json: { token } }))}
      describe={({ invitedBy, role }) => `${invitedBy} invited you as ${ROLE_WORDS[role].withArticle}.`}
      fields={joinFields}
      submitLabel="Create account"
      submit={(token, values) => call(api.invites.accept.$post({ json: joinInput(token, values) }))}
    />
  );
}
