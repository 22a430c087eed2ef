'use client';

import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import type { Change } from '@/server/console/live/schemas';
import { socketUrl } from './client';

const RECONNECT_MS = 1000;
/** After a refetch, a page rests this many times as long, so that a busy topic cannot keep it busy. */
const REST_FACTOR = 4;
const MAX_REST_MS = 1000;

/** Refetches the queries whose key starts with a change that the console announces. */
export function LiveUpdates(): ReactNode {
  const client = useQueryClient();

  useEffect(() => {
    const refresh = refresher(client);
    let socket: WebSocket;
    let retry: ReturnType<typeof setTimeout>;
    const connect = (): void => {
      socket = new WebSocket(socketUrl('/live'));
      // Anything may have changed before it opened.
      socket.onopen = () => void refresh([]);
      socket.onmessage = ({ data }) => (JSON.parse(data) as Change[]).forEach(refresh);
      socket.onclose = () => {
        // Finds out whether this person is still signed in.
        void refresh(['me']);
        retry = setTimeout(connect, RECONNECT_MS);
      };
    };
    connect();
    return () => {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
    };
  }, [client]);

  return null;
}

/** One refetch at a time for each key, and always one that starts after the last change. */
function refresher(client: QueryClient): (queryKey: string[]) => Promise<void> {
  const again = new Map<string, boolean>();
  return async (queryKey) => {
    const name = JSON.stringify(queryKey);
    const running = again.has(name);
    again.set(name, true);
    if (running) return;
    while (again.get(name)) {
      // A fetch already under way may have been answered before the change, so it is waited out.
      await client.refetchQueries({ queryKey, fetchStatus: 'fetching' }, { cancelRefetch: false });
      again.set(name, false);
      const begun = performance.now();
      await client.invalidateQueries({ queryKey }, { cancelRefetch: false });
      await new Promise((resolve) =>
        setTimeout(resolve, Math.min((performance.now() - begun) * REST_FACTOR, MAX_REST_MS)),
      );
    }
    again.delete(name);
  };
}
