import type { ReactNode } from 'react';
import { Button } from './button';
import { Callout } from './callout';

interface QueryStateProps<Data> {
  /** The result of `useQuery` or `useInfiniteQuery`. */
  query: { data: Data | undefined; error: Error | null; isFetching: boolean; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A skeleton, then the data. A failed refresh keeps what was loaded on screen, under the error. */
export function QueryState<Data>({ query, children }: QueryStateProps<Data>): ReactNode {
  const retry = (
    <Button size="sm" loading={query.isFetching} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <>
      {query.error && (
        <Callout tone="danger" title="This could not be loaded" action={retry}>
          {query.error.message}
        </Callout>
      )}
      {query.data === undefined ? !query.error && <Skeleton /> : children(query.data)}
    </>
  );
}

export function Skeleton(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border bg-surface">
      {['w-2/5', 'w-1/4', 'w-1/3'].map((width) => (
        <div key={width} className="animate-pulse space-y-2 px-4 py-3.5">
          <div className={`h-3 rounded-sm bg-subtle ${width}`} />
          <div className="h-2.5 w-3/5 rounded-sm bg-subtle" />
        </div>
      ))}
    </div>
  );
}
