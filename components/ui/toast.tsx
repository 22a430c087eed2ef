'use client';

import type { ReactNode } from 'react';
import { Toaster as Sonner, toast } from 'sonner';

export { toast };

/** Time to read it, decide, and reach the button by keyboard. */
const OFFER_MS = 10_000;

/** A toast with a button. */
export function offer(text: string, label: string, onClick: () => void): void {
  toast(text, { action: { label, onClick }, duration: OFFER_MS });
}

export function Toaster(): ReactNode {
  return (
    <Sonner
      position="top-center"
      toastOptions={{
        unstyled: true,
        classNames: {
          toast:
            'wrap-anywhere flex w-full items-center gap-2.5 rounded-lg border bg-raised px-3.5 py-3 font-sans text-fg text-sm shadow-lg',
          title: 'font-medium',
          content: 'flex-1',
          success: '[&_svg]:text-success',
          error: '[&_svg]:text-danger',
          actionButton: 'link shrink-0 font-medium',
        },
      }}
    />
  );
}
