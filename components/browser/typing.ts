import { useEffect, useEffectEvent } from 'react';

const PAUSE_MS = 200;

/** Calls `onPause` once the text has stopped changing. */
export function useTypingPause(text: string | undefined, onPause: (text: string) => void): void {
  const paused = useEffectEvent(onPause);
  useEffect(() => {
    if (text === undefined) return;
    const timer = setTimeout(() => paused(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
}
