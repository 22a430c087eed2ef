'use client';

import clsx from 'clsx';
import { Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ComponentProps, type ReactNode, useRef, useState } from 'react';
import { IconButton } from './button';

/** Opens from a "…" button named `label`, or from a `trigger` of your own. */
export function Menu({
  label = 'More actions',
  trigger,
  children,
}: {
  label?: string;
  trigger?: ReactNode;
  children: ReactNode;
}): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [landmark, setLandmark] = useState<Element | null>();
  return (
    <DropdownMenu.Root modal={false} onOpenChange={() => setLandmark(button.current?.closest('main, [role=dialog]'))}>
      <DropdownMenu.Trigger asChild ref={button}>
        {trigger ?? <IconButton icon={Ellipsis} label={label} />}
      </DropdownMenu.Trigger>
      {/* Inside a landmark, where a screen reader looks for it. */}
      <DropdownMenu.Portal container={landmark}>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 min-w-48 animate-fade rounded-lg border bg-raised p-1 shadow-lg outline-none"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem({
  icon: Icon,
  danger,
  children,
  ...props
}: ComponentProps<typeof DropdownMenu.Item> & { icon?: LucideIcon; danger?: boolean }): ReactNode {
  return (
    <DropdownMenu.Item
      {...props}
      className={clsx(
        'flex h-10 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none data-disabled:cursor-default data-highlighted:bg-subtle data-disabled:opacity-50 md:h-8',
        danger && 'text-danger',
      )}
    >
      {Icon && <Icon className={clsx(!danger && 'text-muted')} />}
      {children}
    </DropdownMenu.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <DropdownMenu.Separator className="-mx-1 my-1 border-t" />;
}
