'use client';

import { createContext, type ReactNode, use } from 'react';

/** How many Inbox items are open. Every page's tab title starts with it. */
export const InboxCountContext = createContext(0);

export function DocumentTitle({ title }: { title: string }): ReactNode {
  const count = use(InboxCountContext);
  return <title>{`${count ? `(${count}) ` : ''}${title} · Agent Guard`}</title>;
}
