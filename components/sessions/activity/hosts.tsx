import { useInfiniteQuery } from '@tanstack/react-query';
import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeTraffic, hostAndPort } from '@/common/policy/hosts';
import { queryKeys } from '@/common/query-keys';
import { api, call } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { EmptyState } from '@/components/ui/empty-state';
import { QueryState } from '@/components/ui/query-state';
import { RelativeTime } from '@/components/ui/time';

/** Each host that a session reached or was refused, the newest first. */
export function Hosts({ sessionId: id }: { sessionId: string }): ReactNode {
  const query = useInfiniteQuery({
    queryKey: [...queryKeys.session(id), 'hosts'],
    queryFn: ({ pageParam: cursor }) => call(api.sessions[':id'].hosts.$get({ param: { id }, query: { cursor } })),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  return (
    <QueryState query={query}>
      {(hosts) =>
        hosts.length === 0 ? (
          <EmptyState icon={Globe} title="No connections yet">
            Hosts appear here as the session’s sandbox connects to them.
          </EmptyState>
        ) : (
          <>
            <List aria-label="Hosts">
              {hosts.map((host) => (
                <Row key={hostAndPort(host)}>
                  <RowText title={<span className="font-mono">{hostAndPort(host)}</span>}>
                    {host.address && host.address !== host.host && `${host.address} · `}
                    {describeTraffic(host)}
                  </RowText>
                  {host.connections === 0 && host.refused > 0 && <Badge>Refused</Badge>}
                  <RelativeTime time={host.lastAt} className="shrink-0 text-muted text-xs" />
                </Row>
              ))}
            </List>
            {query.hasNextPage && (
              <Button loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
                Show more
              </Button>
            )}
          </>
        )
      }
    </QueryState>
  );
}
