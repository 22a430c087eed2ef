'use client';

import { useWindowVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';

/** How many rows before the end `onNearEnd` is called. */
const LOOK_AHEAD = 20;

interface VirtualListProps<Item> {
  label: string;
  items: Item[];
  /** A guess, in pixels. Rows are measured once they are drawn. */
  rowHeight: number;
  onNearEnd?: () => void;
  children: (item: Item) => ReactNode;
}

/** A list of any length that scrolls with the page, and draws only the rows in view. */
export function VirtualList<Item extends { id: string | number }>(props: VirtualListProps<Item>): ReactNode {
  const { label, items, rowHeight, onNearEnd, children } = props;
  const list = useRef<HTMLUListElement>(null);
  const [top, setTop] = useState(0);
  const virtualizer = useWindowVirtualizer({
    count: items.length,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    scrollMargin: top,
    overscan: 8,
    useFlushSync: false,
  });
  const rows = virtualizer.getVirtualItems();
  const last = rows.at(-1)?.index ?? 0;

  useLayoutEffect(() => setTop(Math.round((list.current?.getBoundingClientRect().top ?? 0) + scrollY)));
  const nearEnd = useEffectEvent(() => onNearEnd?.());
  useEffect(() => {
    if (last + LOOK_AHEAD >= items.length) nearEnd();
  }, [last, items.length]);

  return (
    <ul
      ref={list}
      aria-label={label}
      style={{ height: virtualizer.getTotalSize() }}
      className="relative min-w-0 shrink-0 overflow-hidden rounded-lg border bg-surface [overflow-anchor:none]"
    >
      {rows.map(({ key, index, start }) => (
        <li
          key={key}
          ref={virtualizer.measureElement}
          data-index={index}
          style={{ transform: `translateY(${start - top}px)` }}
          className="absolute inset-x-0 top-0 border-b"
        >
          {children(items[index] as Item)}
        </li>
      ))}
    </ul>
  );
}
