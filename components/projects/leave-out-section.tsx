'use client';

import type { ReactNode } from 'react';
import { queryKeys } from '@/common/query-keys';
import { TextareaField } from '@/components/forms/fields';
import { Form, Submit } from '@/components/forms/form';
import { useSavedForm } from '@/components/forms/use-saved-form';
import { Card } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { saveLeaveOut } from './hooks';

export function LeaveOutSection({ id, leaveOut }: { id: string; leaveOut: string[] }): ReactNode {
  const form = useSavedForm({
    saved: { folders: leaveOut.join('\n') },
    queryKey: queryKeys.projects,
    send: ({ folders, replaces }) => saveLeaveOut(id, folders, replaces.folders),
    announcement: 'Folders saved',
  });
  return (
    <Section title="Checkpoints" description="They hold the whole checkout, except for folders that can be rebuilt.">
      <Card>
        <Form form={form}>
          <TextareaField
            label="Folders to leave out"
            hint="One on each line: a name such as tmp, or a path such as data/raw-*. Tracked files are always held. Build folders such as dist are left out only where git ignores them."
            mono
            rows={5}
            required={false}
            {...form.field('folders')}
          />
          <Submit form={form} className="self-start">
            Save folders
          </Submit>
        </Form>
      </Card>
    </Section>
  );
}
