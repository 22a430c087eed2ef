'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { EmailField, Form, FormError, profileOf, TextField } from '@/components/people/form';
import { Button, Card, QueryState, Section, toast } from '@/components/ui';

export function ProfileSection(): ReactNode {
  const me = useMe();
  const save = useMutation({
    mutationFn: (values: FormData) => call(api.me.$put({ json: profileOf(values) })),
    onSuccess: () => toast.success('Profile saved'),
  });
  return (
    <Section title="Profile">
      <QueryState query={me}>
        {({ name, email }) => (
          <Card>
            <Form onSubmit={save.mutate}>
              <div className="grid gap-4 sm:grid-cols-2">
                <TextField label="Name" name="name" autoComplete="name" defaultValue={name} error={save.error} />
                <EmailField defaultValue={email} error={save.error} />
              </div>
              <FormError error={save.error} />
              <Button type="submit" className="self-start" loading={save.isPending}>
                Save profile
              </Button>
            </Form>
          </Card>
        )}
      </QueryState>
    </Section>
  );
}
