'use client';

import { type ReactNode, useEffect, useState } from 'react';
import { BudgetCard } from '@/components/usage/budget-card';
import type { InboxItem } from '@/server/console/inbox/schemas';
import { useItem } from './hooks';
import { NoticeCard } from './notice-card';
import { RequestCard } from './request-card';

/** Long enough to read who decided. */
const SHOW_DECIDED_MS = 6000;

export function ItemCard({ item, departed = false }: { item: InboxItem; departed?: boolean }): ReactNode {
  const { data: closed } = useItem(item.id, departed);
  const latest = (departed && closed) || item;
  if (latest.kind === 'budget') return <BudgetCard item={latest} />;
  return latest.kind === 'approval' ? <RequestCard item={latest} /> : <NoticeCard item={latest} />;
}

/** A request that has been closed keeps its place for a moment, and shows how. */
export function ItemList({ items, empty }: { items: InboxItem[]; empty?: ReactNode }): ReactNode {
  const [{ source, shown }, setState] = useState({ source: items, shown: items });
  if (source !== items) setState({ source: items, shown: keepingRequests(shown, items) });

  const departed = shown.filter(({ id }) => !items.some((item) => item.id === id));
  const departedIds = departed.map(({ id }) => id).join();
  useEffect(() => {
    if (!departedIds) return;
    const timer = setTimeout(() => setState(({ source }) => ({ source, shown: source })), SHOW_DECIDED_MS);
    return () => clearTimeout(timer);
  }, [departedIds]);

  if (shown.length === 0) return empty;
  return (
    <div className="flex min-w-0 flex-col gap-3">
      {shown.map((item) => (
        <ItemCard key={item.id} item={item} departed={departed.includes(item)} />
      ))}
    </div>
  );
}

function keepingRequests(before: InboxItem[], now: InboxItem[]): InboxItem[] {
  const merged = [...now];
  for (const [index, item] of before.entries()) {
    const wasWaiting = item.kind === 'approval' && item.status === 'open';
    if (wasWaiting && !now.some(({ id }) => id === item.id)) merged.splice(index, 0, item);
  }
  return merged;
}
