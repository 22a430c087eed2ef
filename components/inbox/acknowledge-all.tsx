'use client';

import { CheckCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { MAX_COUNTED_ITEMS } from '@/common/limits';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { Checkbox } from '@/components/ui/choice';
import { toast } from '@/components/ui/toast';
import type { NoticeCounts } from '@/server/console/inbox/schemas';

const OWN_ONLY = { others: false, reports: false };

export function countInWords(count: number): string {
  return `${count.toLocaleString()}${count >= MAX_COUNTED_ITEMS ? '+' : ''}`;
}

/** Closes the person's own items at once, unless there are others to ask about. */
export function AcknowledgeAllButton(): ReactNode {
  const start = useAction({
    async mutationFn(): Promise<NoticeCounts | undefined> {
      const counts = await call(api.inbox.notices.$get());
      if (counts.others + counts.reports > 0) return counts;
      await call(api.inbox.acknowledge.$post({ json: OWN_ONLY }));
    },
    onError: (error) => toast.error(error.message),
  });
  return (
    <>
      <Button
        icon={CheckCheck}
        title="Requests stay: each needs its own answer"
        className="ml-auto"
        loading={start.isPending}
        onClick={() => start.mutate()}
      >
        Acknowledge all
      </Button>
      {start.data && <AcknowledgeAllDialog counts={start.data} onClose={start.reset} />}
    </>
  );
}

function AcknowledgeAllDialog({ counts, onClose }: { counts: NoticeCounts; onClose: () => void }): ReactNode {
  const form = useForm({
    defaultValues: OWN_ONLY,
    send: (chosen) => call(api.inbox.acknowledge.$post({ json: { ...chosen, before: counts.at } })),
    onSuccess: onClose,
  });
  const { others, reports } = form.watch();
  return (
    <FormDialog
      size="sm"
      title="Acknowledge all"
      description={`${counts.own > 0 ? `Your own items (${countInWords(counts.own)}) move to Done.` : 'None of these items is your own.'} Requests stay open.`}
      submitLabel="Acknowledge"
      disabled={counts.own === 0 && !others && !reports}
      form={form}
      onClose={onClose}
    >
      {counts.others > 0 && (
        <Checkbox
          label={`Other people’s items (${countInWords(counts.others)})`}
          hint="They leave those people’s Inboxes too."
          checked={others}
          onCheckedChange={(checked) => form.setValue('others', checked)}
        />
      )}
      {counts.reports > 0 && (
        <Checkbox
          label={`Reports that a rule was wrong (${countInWords(counts.reports)})`}
          hint="They close unanswered, and the rules stay as they are."
          checked={reports}
          onCheckedChange={(checked) => form.setValue('reports', checked)}
        />
      )}
    </FormDialog>
  );
}
