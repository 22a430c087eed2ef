'use client';

import type { ReactNode } from 'react';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { Section } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import { useInvites } from './hooks';
import { ROLE_WORDS } from './roles';

export function OpenInvites(): ReactNode {
  const invites = useInvites();
  const revoke = useAction({
    mutationFn: (id: string) => call(api.invites[':id'].$delete({ param: { id } })),
    onSuccess: () => toast.success('Invite revoked'),
    onError: (error) => toast.error(error.message),
  });
  if (invites.isPending || invites.data?.items.length === 0) return null;
  return (
    <Section title="Open invites">
      <QueryState query={invites}>
        {({ items }) => (
          <List>
            {items.map(({ id, note, role, invitedBy, expiresAt }) => (
              <Row key={id}>
                <RowText title={note ?? 'Anyone with the link'}>
                  From {invitedBy} · expires <RelativeTime time={expiresAt} />
                </RowText>
                <Badge>{ROLE_WORDS[role].label}</Badge>
                <Button
                  size="sm"
                  loading={revoke.isPending && revoke.variables === id}
                  onClick={() => revoke.mutate(id)}
                >
                  Revoke
                </Button>
              </Row>
            ))}
          </List>
        )}
      </QueryState>
    </Section>
  );
}
