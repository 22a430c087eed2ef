'use client';

import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, call } from '@/components/api/client';
import { Form, FormError, TextField } from '@/components/api/form';
import { useMe } from '@/components/api/me';
import { EmailField, profileOf } from '@/components/people/fields';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { toast } from '@/components/ui/toast';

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
