import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';

/** Longer than it takes to notice that something else is now under the pointer. */
const SETTLE_MS = 700;

/** False for a moment after the element appears or is moved by its surroundings. Scrolling does not count. */
export function useSettled(element: RefObject<HTMLElement | null>): boolean {
  const [settled, setSettled] = useState(false);
  const top = useRef<number>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  function look(): void {
    const now = Math.round((element.current?.getBoundingClientRect().top ?? 0) + scrollY);
    if (top.current !== undefined && Math.abs(now - top.current) < 2) return;
    top.current = now;
    setSettled(false);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setSettled(true), SETTLE_MS);
  }

  useLayoutEffect(look);
  useEffect(() => {
    // Whatever moves it changes the size of something that holds it, or of something before that.
    const observer = new ResizeObserver(look);
    for (let node = element.current; node; node = node.parentElement) {
      for (let other: Element | null = node; other; other = other.previousElementSibling) observer.observe(other);
    }
    return () => observer.disconnect();
  });
  return settled;
}
