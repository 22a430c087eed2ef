'use client';

import copy from 'copy-to-clipboard';
import { Check, Copy } from 'lucide-react';
import { type ComponentProps, type ReactNode, useEffect, useState } from 'react';
import { Button } from './button';
import { toast } from './toast';

const CONFIRMATION_MS = 2000;

/** Works over plain HTTP too, where browsers have no clipboard API. */
export function CopyButton({
  text,
  label = 'Copy',
  ...props
}: ComponentProps<typeof Button> & { text: string; label?: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function handleClick(): Promise<void> {
    if (await copy(text)) setCopied(true);
    else toast.error('The browser refused to copy. Select the text and copy it yourself.');
  }

  return (
    <Button size="sm" icon={copied ? Check : Copy} aria-live="polite" onClick={handleClick} {...props}>
      {copied ? 'Copied' : label}
    </Button>
  );
}
