import type { QueryKey } from '@/common/query-keys';
import { queryKeys } from '@/common/query-keys';
import { socketUrl } from './client';
import { queryClient } from './provider';

const RECONNECT_MS = 1000;
/** After a refetch, a page rests this many times as long, so that a busy topic cannot keep it busy. */
const REST_FACTOR = 4;
const MAX_REST_MS = 1000;

/** For each key that is being refetched, whether it has changed again since. */
const changedAgain = new Map<string, boolean>();

/** From now on, refetches the queries whose key starts with a change that the console announces. */
export function followChanges(): void {
  const socket = new WebSocket(socketUrl('/live'));
  // Whatever was fetched before it opened may have changed.
  socket.onopen = () => void refresh();
  socket.onmessage = ({ data }) => (JSON.parse(data) as QueryKey[]).forEach(refresh);
  socket.onclose = () => {
    // Finds out whether this person is still signed in.
    void refresh(queryKeys.me);
    setTimeout(followChanges, RECONNECT_MS);
  };
}

/** One refetch at a time for each key, and always one that starts after the last change. No key means all. */
async function refresh(queryKey?: QueryKey): Promise<void> {
  const name = JSON.stringify(queryKey ?? []);
  const running = changedAgain.has(name);
  changedAgain.set(name, true);
  if (running) return;
  while (changedAgain.get(name)) {
    // A fetch already under way may have been answered before the change, so it is waited out.
    await queryClient.refetchQueries({ queryKey, fetchStatus: 'fetching' }, { cancelRefetch: false });
    changedAgain.set(name, false);
    const begun = performance.now();
    await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
    const rest = Math.min((performance.now() - begun) * REST_FACTOR, MAX_REST_MS);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  changedAgain.delete(name);
}
