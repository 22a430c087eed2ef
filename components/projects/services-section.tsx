'use client';

import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { saveServices } from './hooks';

export function ServicesSection({ id, services }: { id: string; services: number[] }): ReactNode {
  const form = useSavedForm({
    saved: { ports: services.join(', ') },
    queryKey: queryKeys.projects,
    send: ({ ports, replaces }) => saveServices(id, ports, replaces.ports),
    announcement: 'Services saved',
  });
  return (
    <Section
      title="Services"
      description="A session has a localhost of its own. Only these ports lead to this machine’s."
    >
      <Card>
        <Form form={form}>
          <TextField
            label="Ports"
            hint="Such as 5432 for PostgreSQL, with commas between them. Sessions that start from now on can do whatever these services allow, unasked."
            mono
            required={false}
            {...form.field('ports')}
          />
          <Submit form={form} className="self-start">
            Save services
          </Submit>
        </Form>
      </Card>
    </Section>
  );
}
