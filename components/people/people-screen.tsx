'use client';

import { UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCan, useMe } from '@/components/api/me';
import { Avatar } from '@/components/ui/avatar';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';
import { QueryState } from '@/components/ui/query-state';
import type { PersonView } from '@/server/console/people/schemas';
import { usePeople } from './hooks';
import { InviteDialog } from './invite-dialog';
import { OpenInvites } from './open-invites';
import { PersonMenu } from './person-menu';
import { ROLE_WORDS } from './roles';

export function PeopleScreen(): ReactNode {
  const people = usePeople();
  const manages = useCan()('people.manage');
  const [inviting, setInviting] = useState(false);
  const invite = (
    <Button variant="primary" icon={UserPlus} onClick={() => setInviting(true)}>
      Invite
    </Button>
  );
  return (
    <Page
      title="People"
      description="Each person’s agents run under a Linux account of their own."
      width="narrow"
      actions={manages && invite}
    >
      <QueryState query={people}>{({ items }) => <Team people={items} manages={manages} />}</QueryState>
      {manages && <OpenInvites />}
      {people.data?.items.length === 1 && (
        <EmptyState title="It is only you so far">
          Invite a teammate with a one-time link. No mail server is needed.
        </EmptyState>
      )}
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
    </Page>
  );
}

function Team({ people, manages }: { people: PersonView[]; manages: boolean }): ReactNode {
  const me = useMe().data;
  const owners = people.filter(({ role }) => role === 'owner');
  return (
    <List aria-label="People">
      {people.map((person) => (
        <Row key={person.id}>
          <Avatar name={person.name} />
          <RowText
            title={
              <>
                {person.name} {person.id === me?.id && <span className="font-normal text-muted">You</span>}
              </>
            }
          >
            {person.email}
          </RowText>
          <Badge tone={person.role === 'owner' ? 'accent' : 'neutral'}>{ROLE_WORDS[person.role].label}</Badge>
          {manages && <PersonMenu person={person} lastOwner={owners.length === 1 && person.role === 'owner'} />}
        </Row>
      ))}
    </List>
  );
}
