'use client';

import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { joinFields, LinkScreen } from './link-screen';

export function SetupScreen(): ReactNode {
  return (
    <LinkScreen
      title="Create the first owner"
      check={(token) => call(api.setup.check.$post({ json: { token } }))}
      describe={() => 'Owners write the rules, add projects and invite the team. No mail is ever sent.'}
      fields={joinFields}
      submitLabel="Create account"
      submit={(json) => call(api.setup.$post({ json }))}
    />
  );
}
