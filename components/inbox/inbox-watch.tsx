'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { headlineOf } from '@/common/inbox-headline';
import { usePreference } from '@/components/api/preference';
import { InboxCountContext } from '@/components/ui/title';
import { useInbox, useOpenCount } from './hooks';

/** Of a burst of items, only the first few are worth a notification each. */
const MAX_AT_ONCE = 3;

export function useNotifying(): [boolean, (on: boolean) => void] {
  const [wanted, setWanted] = usePreference('notifications', false);
  return [wanted && globalThis.Notification?.permission === 'granted', setWanted];
}

/** Keeps the count in the sidebar and the tab's title, and notifies those who asked for it. */
export function InboxWatch({ children }: { children: ReactNode }): ReactNode {
  const [notifying] = useNotifying();
  return (
    <InboxCountContext value={useOpenCount().data?.open ?? 0}>
      {notifying && <Notifier />}
      {children}
    </InboxCountContext>
  );
}

function Notifier(): ReactNode {
  const { data: items } = useInbox('open');
  const router = useRouter();
  const seen = useRef<Set<string>>(undefined);
  const showing = useRef(new Map<string, Notification>());

  useEffect(() => {
    if (!items) return;
    const fresh = items.filter(({ id }) => seen.current?.has(id) === false);
    seen.current = new Set(items.map(({ id }) => id));
    for (const [id, notification] of showing.current) {
      if (seen.current.has(id)) continue;
      notification.close();
      showing.current.delete(id);
    }
    if (document.hasFocus()) return;
    for (const item of fresh.slice(0, MAX_AT_ONCE)) {
      // No command text: a notification may show on a locked screen. The tag joins those of several tabs.
      const notification = new Notification(headlineOf(item), {
        body: [item.personName, item.projectName].filter(Boolean).join(' · '),
        tag: item.id,
        requireInteraction: item.kind === 'approval',
      });
      notification.onclick = () => {
        focus();
        router.push(`/inbox?item=${item.id}`);
      };
      showing.current.set(item.id, notification);
    }
  }, [items, router]);
  return null;
}
