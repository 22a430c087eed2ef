import { type UseQueryResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { toast } from '@/components/ui/toast';
import type { Page } from '@/server/console/http/schemas';
import { type FetchPage, type Identified, joinPages, readHead } from './feed-pages';

const OLDER_PAGE = '500';

interface FeedOptions<Item> {
  queryKey: unknown[];
  fetchPage: FetchPage<Item>;
  /** Brings up to date those loaded items that can still change. */
  amend?: (older: Item[]) => Promise<Item[]>;
  enabled?: boolean;
}

export interface Feed<Item> {
  query: UseQueryResult<Page<Item>>;
  loadOlder: () => void;
  /** Whether the last try to load older items is under way, or failed. */
  isBusy: boolean;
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
  const older = useMutation({
    mutationFn: (cursor: string) => fetchPage({ cursor, limit: OLDER_PAGE }),
    onSuccess({ items, next }, cursor) {
      const known = loaded();
      if (known?.next === cursor) client.setQueryData(queryKey, { items: known.items.concat(items), next });
    },
    onError: (error) => toast.error(error.message),
  });
  const next = query.data?.next;
  return {
    query,
    isBusy: older.isPending || older.isError,
    loadOlder: () => next && !older.isPending && older.mutate(next),
  };
}
