'use client';

import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { textOf } from '@/components/api/form';
import { EmailField, NewPasswordField } from '@/components/people/fields';
import { LinkScreen } from './link-screen';

export function ResetPasswordScreen(): ReactNode {
  return (
    <LinkScreen
      title="Choose a new password"
      check={(token) => call(api['reset-password'].check.$post({ json: { token } }))}
      describe={() =>
        'You will be signed in here and signed out everywhere else. Your API tokens and open invites are revoked.'
      }
      fields={(error, { email }) => (
        <>
          <EmailField value={email} readOnly error={null} />
          <NewPasswordField label="New password" autoFocus error={error} />
        </>
      )}
      submitLabel="Set password"
      submit={(token, values) =>
        call(api['reset-password'].$post({ json: { token, password: textOf(values, 'password') } }))
      }
    />
  );
}
