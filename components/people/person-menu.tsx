'use client';

import { KeyRound, UserCog, UserMinus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Menu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { SecretDialog } from '@/components/ui/secret-dialog';
import { toast } from '@/components/ui/toast';
import type { PersonView } from '@/server/console/people/schemas';
import { LocalOnlyNotice } from './local-only-notice';
import { ROLE_WORDS } from './roles';

export function PersonMenu({ person, lastOwner }: { person: PersonView; lastOwner: boolean }): ReactNode {
  const [dialog, setDialog] = useState<'role' | 'remove'>();
  const close = (): void => setDialog(undefined);
  const resetLink = useAction({
    mutationFn: () => call(api.people[':id']['reset-link'].$post({ param: { id: person.id } })),
    onError: (error) => toast.error(error.message),
  });
  return (
    <>
      <Menu label={`Manage ${person.name}`}>
        <MenuItem icon={KeyRound} onSelect={() => resetLink.mutate()}>
          Make a password reset link
        </MenuItem>
        <MenuItem icon={UserCog} disabled={lastOwner} onSelect={() => setDialog('role')}>
          {person.role === 'owner' ? 'Make a member' : 'Make an owner'}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={UserMinus} danger disabled={lastOwner} onSelect={() => setDialog('remove')}>
          Remove
        </MenuItem>
        {lastOwner && <p className="px-2 py-1 text-muted text-xs">There must always be an owner.</p>}
      </Menu>
      {dialog === 'role' && <RoleDialog person={person} onClose={close} />}
      {dialog === 'remove' && <RemoveDialog person={person} onClose={close} />}
      {resetLink.data && (
        <SecretDialog
          title={`Send this link to ${person.name}`}
          description="Whoever opens it sets a new password and is signed in as them, which revokes their other sign-ins and API tokens. It works once, for a day, and replaces any earlier link."
          secret={resetLink.data.link}
          onClose={resetLink.reset}
        >
          <LocalOnlyNotice />
        </SecretDialog>
      )}
    </>
  );
}

interface PersonDialogProps {
  person: PersonView;
  onClose: () => void;
}

function RoleDialog({ person, onClose }: PersonDialogProps): ReactNode {
  // Fixed on opening, so that a live update cannot turn the question round.
  const [role] = useState(person.role === 'owner' ? ('member' as const) : ('owner' as const));
  const { withArticle, hint } = ROLE_WORDS[role];
  const change = useAction({
    mutationFn: () => call(api.people[':id'].role.$put({ param: { id: person.id }, json: { role } })),
    onSuccess: () => {
      toast.success(`${person.name} is now ${withArticle}`);
      onClose();
    },
  });
  return (
    <ConfirmDialog
      title={`Make ${person.name} ${withArticle}?`}
      description={role === 'owner' ? hint : `${hint} Invite and reset links that they made stop working.`}
      confirmLabel={`Make ${withArticle}`}
      onConfirm={() => change.mutate()}
      loading={change.isPending}
      error={change.error}
      onClose={onClose}
    />
  );
}

function RemoveDialog({ person, onClose }: PersonDialogProps): ReactNode {
  // The row, and this dialog with it, goes before their sessions have stopped, so the outcome is a toast.
  const remove = useAction({
    mutationFn: () => call(api.people[':id'].$delete({ param: { id: person.id } })),
    onSuccess: () => toast.success(`${person.name} was removed`),
    onError: (error) => toast.error(error.message, { duration: 20_000 }),
    onSettled: onClose,
  });
  return (
    <ConfirmDialog
      title={`Remove ${person.name}?`}
      description="They are signed out at once, their sessions stop, and their Linux account is locked for good. Their files stay on the server, and their name stays in the history."
      confirmLabel="Remove"
      danger
      onConfirm={() => remove.mutate()}
      loading={remove.isPending}
      onClose={onClose}
    />
  );
}
