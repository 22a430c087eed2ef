import { type QueryKey, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { toast } from '@/components/ui/toast';
import type { Page } from '@/server/console/http/schemas';
import { useAction } from './action';
import { type FetchPage, type Identified, joinPages, readHead } from './feed-pages';

const OLDER_PAGE = '500';
const FULL_SCREEN = 50;

interface FeedOptions<Item> {
  queryKey: QueryKey;
  fetchPage: FetchPage<Item>;
  /** Brings up to date those loaded items that can still change. */
  amend?: (older: Item[]) => Promise<Item[]>;
  enabled?: boolean;
}

export interface Feed<Item> {
  query: UseQueryResult<Page<Item>>;
  loadOlder: () => void;
}

/** A long list, newest first. However much of it is loaded, a live update fetches only its head. */
export function useFeed<Item extends Identified>({
  queryKey,
  fetchPage,
  amend,
  enabled,
}: FeedOptions<Item>): Feed<Item> {
  const client = useQueryClient();
  const loaded = (): Page<Item> | undefined => client.getQueryData(queryKey);
  const query = useQuery({
    queryKey,
    enabled,
    gcTime: 0,
    structuralSharing: false,
    async queryFn() {
      const head = await readHead(fetchPage, loaded());
      const amended = await amend?.(joinPages(head, loaded()).items.slice(head.items.length));
      // Read again, as older items may have been loaded meanwhile.
      return joinPages(head, loaded(), amended);
    },
  });
  const older = useAction({
    mutationFn: (cursor: string) => fetchPage({ cursor, limit: OLDER_PAGE }),
    onSuccess({ items, next }, cursor) {
      const known = loaded();
      if (known?.next === cursor) client.setQueryData(queryKey, { items: known.items.concat(items), next });
    },
    onError: (error) => toast.error(error.message),
  });
  const { items = [], next } = query.data ?? {};
  const loadOlder = (): void => void (next && !older.isPending && older.mutate(next));
  // A search reads only a stretch of its table with each request, so it goes on until the screen is full.
  useEffect(() => {
    if (items.length < FULL_SCREEN && !older.isError) loadOlder();
  });
  return { query, loadOlder };
}
