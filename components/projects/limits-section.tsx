'use client';

import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { limitsAsText } from '@/common/session-limits';
import { TextField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import type { ProjectLimits, ProjectSetUp } from '@/server/console/projects/schemas';
import { saveLimits } from './hooks';

type Typed = Record<keyof ProjectLimits, string>;

const FIELDS = [
  { name: 'memoryMb', label: 'Memory (MB)', hint: 'The agent and all that it runs' },
  { name: 'diskMb', label: 'Disk (MB)', hint: 'Checkout, home and /tmp' },
  { name: 'processes', label: 'Processes', hint: 'Threads count too' },
] as const;

export function LimitsSection({
  id,
  limits,
  defaultLimits,
}: { id: string } & Pick<ProjectSetUp, 'limits' | 'defaultLimits'>): ReactNode {
  const form = useSavedForm({
    saved: limitsAsText(limits),
    queryKey: queryKeys.projects,
    send: ({ replaces, ...typed }) => saveLimits(id, { ...fromTyped(typed), replaces: fromTyped(replaces) }),
    announcement: 'Limits saved',
  });
  return (
    <Section
      title="Limits"
      description="For each session, from its next launch or restart. An empty field takes this machine’s default."
    >
      <Card>
        <Form form={form}>
          <div className="grid items-start gap-4 sm:grid-cols-3">
            {FIELDS.map(({ name, ...caption }) => (
              <TextField
                key={name}
                type="number"
                required={false}
                placeholder={String(defaultLimits[name])}
                {...caption}
                {...form.field(name)}
              />
            ))}
          </div>
          <Submit form={form} className="self-start">
            Save limits
          </Submit>
        </Form>
      </Card>
    </Section>
  );
}

function fromTyped({ memoryMb, diskMb, processes }: Typed): ProjectLimits {
  const read = (text: string): number | null => (text === '' ? null : Number(text));
  return { memoryMb: read(memoryMb), diskMb: read(diskMb), processes: read(processes) };
}
