'use client';

import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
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
      fields={(form, { email }) => (
        <>
          <EmailField value={email} readOnly name="email" />
          <NewPasswordField label="New password" autoFocus {...form.field('password')} />
        </>
      )}
      submitLabel="Set password"
      submit={({ token, password }) => call(api['reset-password'].$post({ json: { token, password } }))}
    />
  );
}
