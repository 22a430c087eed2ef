'use client';

import { type ReactNode, useEffect } from 'react';
import { Kbd } from '@/components/ui/code';

/** Shown on the selected card only, since that is the one a key would act on. */
export function KeyHint({ children }: { children: string }): ReactNode {
  return (
    <span aria-hidden className="flex opacity-35 not-pointer-fine:hidden group-focus-within/item:opacity-100">
      <Kbd>{children}</Kbd>
    </span>
  );
}

/**
 * j and k move the focus between cards, and a card's own keys press its controls marked `data-key`.
 * The focus never moves by itself, so a key cannot land on a card that nobody chose.
 */
export function useCardKeys(): void {
  useEffect(() => {
    let place = 0;
    function onKey(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      const typing = target.closest('input, textarea, select, [role=menu], [role=dialog]');
      if (typing || event.ctrlKey || event.metaKey || event.altKey || !/^[a-z]$/.test(event.key)) return;
      const cards = [...document.querySelectorAll<HTMLElement>('[data-item]')];
      const current = cards.findIndex((card) => card.contains(target));
      if (current >= 0) place = current;
      if (event.key === 'j' || event.key === 'k') {
        // With the last card chosen gone, the next one has taken its place.
        const step = event.key === 'k' ? -1 : Number(current >= 0);
        place = Math.max(0, Math.min(place + step, cards.length - 1));
        cards[place]?.focus({ preventScroll: true });
        cards[place]?.scrollIntoView({ block: 'nearest' });
      } else if (!event.repeat) {
        const control = cards[current]?.querySelector<HTMLElement>(`[data-key=${event.key}]`);
        // Or the letter would be typed into a field that the control opens.
        if (control) event.preventDefault();
        control?.click();
      }
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
