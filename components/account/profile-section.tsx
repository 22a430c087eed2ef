'use client';

import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { EmailField } from '@/components/people/fields';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { Profile } from '@/server/console/people/schemas';

export function ProfileSection(): ReactNode {
  return (
    <Section title="Profile">
      <QueryState query={useMe()}>{({ name, email }) => <ProfileForm profile={{ name, email }} />}</QueryState>
    </Section>
  );
}

function ProfileForm({ profile }: { profile: Profile }): ReactNode {
  const form = useSavedForm({
    saved: profile,
    queryKey: queryKeys.me,
    send: (json) => call(api.me.$put({ json })),
    announcement: 'Profile saved',
  });
  return (
    <Card>
      <Form form={form}>
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label="Name" autoComplete="name" {...form.field('name')} />
          <EmailField {...form.field('email')} />
        </div>
        <Submit form={form} className="self-start">
          Save profile
        </Submit>
      </Form>
    </Card>
  );
}
