'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { queryKeys } from '@/common/query-keys';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { Command } from '@/components/ui/code';
import { ConfirmDialog } from '@/components/ui/dialog';
import { EmptyState } from '@/components/ui/empty-state';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { SecretDialog } from '@/components/ui/secret-dialog';
import { RelativeTime } from '@/components/ui/time';
import type { TokenView } from '@/server/console/people/schemas';

export function TokensSection(): ReactNode {
  const tokens = useQuery({ queryKey: queryKeys.tokens, queryFn: () => call(api.tokens.$get()) });
  const [creating, setCreating] = useState(false);
  return (
    <Section
      title="API tokens"
      description="A token can read, launch and stop as you. It can never decide a request, type into a terminal or change settings."
      actions={
        <Button icon={Plus} onClick={() => setCreating(true)}>
          New token
        </Button>
      }
    >
      <QueryState query={tokens}>
        {({ items }) =>
          items.length === 0 ? (
            <EmptyState title="No tokens">Create one to launch sessions from a script or from CI.</EmptyState>
          ) : (
            <List>
              {items.map((token) => (
                <TokenRow key={token.id} token={token} />
              ))}
            </List>
          )
        }
      </QueryState>
      {creating && <NewTokenDialog onClose={() => setCreating(false)} />}
    </Section>
  );
}

function TokenRow({ token: { id, name, createdAt, lastUsedAt } }: { token: TokenView }): ReactNode {
  const client = useQueryClient();
  const [confirming, setConfirming] = useState(false);
  const revoke = useAction({
    mutationFn: () => call(api.tokens[':id'].$delete({ param: { id } })),
    // Revoking closes this person's sockets, so no live update comes.
    onSuccess: () => client.invalidateQueries({ queryKey: queryKeys.tokens }),
  });
  return (
    <Row>
      <RowText title={name}>
        Created <RelativeTime time={createdAt} /> · {lastUsedAt ? 'last used ' : 'never used'}
        {lastUsedAt && <RelativeTime time={lastUsedAt} />}
      </RowText>
      <Button size="sm" aria-label={`Revoke ${name}`} onClick={() => setConfirming(true)}>
        Revoke
      </Button>
      <ConfirmDialog
        open={confirming}
        title={`Revoke ${name}?`}
        description="Whatever uses this token loses access at once."
        confirmLabel="Revoke"
        danger
        onConfirm={() => revoke.mutate()}
        loading={revoke.isPending}
        error={revoke.error}
        onClose={() => setConfirming(false)}
      />
    </Row>
  );
}

function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const form = useForm({ defaultValues: { name: '' }, send: (json) => call(api.tokens.$post({ json })) });
  const { data } = form.request;
  if (data) {
    return (
      <SecretDialog title="Copy your token" description="It is not shown again." secret={data.token} onClose={onClose}>
        <p className="text-muted">Send it with each request:</p>
        <Command className="-mt-2">{`curl -H "Authorization: Bearer $TOKEN" ${location.origin}/api/sessions`}</Command>
      </SecretDialog>
    );
  }
  return (
    <FormDialog title="New API token" size="sm" submitLabel="Create token" form={form} onClose={onClose}>
      <TextField label="Name" hint="What will use it, such as Nightly CI." {...form.field('name')} />
    </FormDialog>
  );
}
