'use client';

import { type ReactNode, useMemo } from 'react';
import { useInbox } from './hooks';
import { ItemList } from './item-list';
import { useCardKeys } from './keyboard';

/** One session's open requests, for its own page. */
export function SessionRequests({ sessionId }: { sessionId: string }): ReactNode {
  const { data } = useInbox('open', sessionId);
  const requests = useMemo(() => data?.filter(({ kind }) => kind === 'approval' || kind === 'budget') ?? [], [data]);
  useCardKeys();
  return <ItemList items={requests} />;
}
