'use client';

import { type ReactNode, useEffect, useRef, useState } from 'react';
import { api, call, isConflict } from '@/components/api/client';
import { useCan } from '@/components/api/me';
import { Form } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Switch } from '@/components/ui/choice';
import { Dialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/time';
import type { WebhookView } from '@/server/console/inbox/schemas';
import { useRemoveWebhook, useTestWebhook, useWebhook } from './hooks';
import { useNotifying } from './inbox-watch';

export function NotificationsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const can = useCan();
  return (
    <Dialog title="Notifications" onClose={onClose}>
      <BrowserSwitch />
      {can('webhook.manage') && <WebhookForm />}
    </Dialog>
  );
}

function BrowserSwitch(): ReactNode {
  const [notifying, setNotifying] = useNotifying();
  const [refusal, setRefusal] = useState<string>();

  async function turnOn(): Promise<void> {
    try {
      if ((await Notification.requestPermission()) !== 'granted')
        return setRefusal('The browser refused. Allow notifications for this site in its settings.');
      // Phones grant the permission, and then throw here.
      new Notification('Notifications are on');
      setRefusal(undefined);
      setNotifying(true);
    } catch {
      setRefusal('This browser does not let a page show notifications. The webhook reaches any device.');
    }
  }

  return (
    <>
      <Switch
        label="Notify me in this browser"
        hint={
          isSecureContext
            ? 'For each new item, while the console is open in a tab that you are not looking at.'
            : 'Browsers allow this only over HTTPS or on localhost.'
        }
        disabled={!isSecureContext}
        checked={notifying}
        onCheckedChange={(on) => (on ? turnOn() : setNotifying(false))}
      />
      {refusal && <Callout tone="danger">{refusal}</Callout>}
    </>
  );
}

function WebhookForm(): ReactNode {
  const query = useWebhook();
  const storedId = query.data?.id ?? null;
  /** The webhook that was stored when the person began to type. */
  const seen = useRef(storedId);
  const form = useForm({
    defaultValues: { url: '' },
    async send({ url }) {
      try {
        await call(api.webhook.$put({ json: { url, replaces: seen.current } }));
      } catch (error) {
        // Now they know, so a second try replaces it.
        if (isConflict(error)) seen.current = (await query.refetch()).data?.id ?? null;
        throw error;
      }
    },
    onSuccess: (): void => form.reset(),
  });
  useEffect(() => {
    if (!form.isDirty) seen.current = storedId;
  });
  return (
    <Form form={form} className="gap-3 border-t pt-4">
      <Field
        label="Team webhook"
        hint="Slack, Microsoft Teams, Discord, or anything that takes Slack’s format. It gets a link to each new item, and no command text. The address is stored encrypted and never shown again."
        error={form.field('url').error ?? form.error?.message}
      >
        <div className="flex gap-2">
          <Input
            mono
            required
            placeholder={query.data ? 'A new address' : 'https://hooks.slack.com/services/…'}
            {...form.register('url')}
          />
          <Button type="submit" variant={query.data ? 'secondary' : 'primary'} loading={form.isSending}>
            {query.data ? 'Replace' : 'Save'}
          </Button>
        </div>
      </Field>
      <QueryState query={query}>{(webhook) => webhook && <WebhookState webhook={webhook} />}</QueryState>
    </Form>
  );
}

function WebhookState({ webhook: { id, setBy, triedAt, error } }: { webhook: WebhookView }): ReactNode {
  const test = useTestWebhook();
  const remove = useRemoveWebhook(id);
  const actions = (
    <div className="flex gap-2">
      <Button size="sm" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <Button size="sm" loading={remove.isPending} onClick={() => remove.mutate()}>
        Remove
      </Button>
    </div>
  );
  return (
    <Callout tone={error ? 'danger' : triedAt ? 'success' : 'neutral'} title={`Set by ${setBy}`} action={actions}>
      <p>
        {triedAt ? (
          <>
            {error ? 'Failed' : 'Delivered'} <RelativeTime time={triedAt} />.{' '}
            {error && `${error} Open items are retried.`}
          </>
        ) : (
          'Nothing has been sent yet.'
        )}
      </p>
    </Callout>
  );
}
