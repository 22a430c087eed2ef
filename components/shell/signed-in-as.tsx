'use client';

import { LogOut } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '@/components/api/action';
import { api, call } from '@/components/api/client';
import { useMe } from '@/components/api/me';
import { goToSignIn } from '@/components/api/provider';
import { Avatar } from '@/components/ui/avatar';
import { IconButton } from '@/components/ui/button';
import { toast } from '@/components/ui/toast';

export function SignedInAs(): ReactNode {
  const me = useMe().data;
  const signOut = useAction({
    mutationFn: () => call(api['sign-out'].$post()),
    onSuccess: () => goToSignIn(),
    onError: (error) => toast.error(error.message),
  });
  return (
    <div className="flex items-center gap-2 border-t pt-3">
      <Avatar name={me?.name ?? ''} />
      <div className="min-w-0 flex-1 text-xs">
        <p className="truncate font-medium">{me?.name}</p>
        <p className="text-muted capitalize">{me?.role}</p>
      </div>
      <IconButton icon={LogOut} label="Sign out" onClick={() => signOut.mutate()} />
    </div>
  );
}
