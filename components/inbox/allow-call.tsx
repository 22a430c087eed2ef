import { type ReactNode, useState } from 'react';
import { CONNECT_TOOL } from '@/common/policy/names';
import { useCan } from '@/components/api/me';
import { Button } from '@/components/ui/button';
import { Facts } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { ConfirmDialog } from '@/components/ui/dialog';
import type { InboxItemOf } from '@/server/console/inbox/schemas';
import { CallInput } from './call-input';
import { shortFolder } from './folder';
import { useAllow } from './hooks';

export function AllowCall({ item }: { item: InboxItemOf<'block'> }): ReactNode {
  // The item moves on to each newer call, and the dialog must not.
  const [shown, setShown] = useState<InboxItemOf<'block'>>();
  const allow = useAllow(item.id);
  const can = useCan();
  if (!item.fingerprint || !item.session.running || item.status === 'allowed' || !can('deny.allow')) return null;
  const isHost = item.call.tool === CONNECT_TOOL;
  const allowIt = isHost ? 'Allow this host' : 'Allow this call';
  const close = (): void => {
    setShown(undefined);
    allow.reset();
  };
  return (
    <>
      <Button onClick={() => setShown(item)}>{allowIt}</Button>
      {shown && (
        <ConfirmDialog
          title={`${allowIt}?`}
          description={`${isHost ? 'This host and port' : 'This exact call, in this folder,'} will pass ${shown.hit.ruleId} until the session stops. Your name goes in the audit log.`}
          confirmLabel="Allow for this session"
          loading={allow.isPending}
          error={allow.error}
          onClose={close}
          onConfirm={() => allow.mutate(shown.fingerprint ?? '', { onSuccess: close })}
        >
          <CallInput call={shown.call} />
          {!isHost && <Facts facts={{ Folder: <Code>{shortFolder(shown.call.cwd, item.session.home)}</Code> }} />}
        </ConfirmDialog>
      )}
    </>
  );
}
