'use client';

import clsx from 'clsx';
import { type ReactNode, useSyncExternalStore } from 'react';

const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['m', 60_000],
  ['s', 1000],
] as const;

/** Also absorbs a small difference between the server's clock and the browser's. */
const JUST_NOW_MS = 10_000;

/** A length of time in its largest whole unit: "340ms", "12s", "4m", "3d". */
export function formatDuration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Math.round(ms / size)}${unit}`;
}

function formatRelative(time: number, now: number): string {
  const distance = Math.abs(time - now);
  if (distance < JUST_NOW_MS) return 'just now';
  return time > now ? `in ${formatDuration(distance)}` : `${formatDuration(distance)} ago`;
}

function everySecond(tick: () => void): () => void {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/** The current time, to the second. The component renders again each second. */
export function useNow(): number {
  const read = (): number => Math.floor(Date.now() / 1000) * 1000;
  return useSyncExternalStore(everySecond, read, read);
}

/** "4m ago" or "in 7d", kept current, with the exact time on hover. */
export function RelativeTime({ time, className }: { time: string | number | Date; className?: string }): ReactNode {
  const date = new Date(time);
  const read = (): string => formatRelative(date.getTime(), Date.now());
  return (
    <time
      dateTime={date.toISOString()}
      title={date.toLocaleString()}
      className={clsx('whitespace-nowrap', className)}
      suppressHydrationWarning
    >
      {useSyncExternalStore(everySecond, read, read)}
    </time>
  );
}
