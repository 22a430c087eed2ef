'use client';

import clsx from 'clsx';
import { Tabs as Primitive } from 'radix-ui';
import type { ComponentProps, ReactNode } from 'react';

interface TabsProps<Value extends string> {
  label: string;
  tabs: readonly { value: Value; label: ReactNode; count?: number }[];
  value: Value;
  onValueChange: (value: Value) => void;
  className?: string;
  /** One TabPanel per tab. */
  children: ReactNode;
}

export function Tabs<Value extends string>({
  label,
  tabs,
  onValueChange,
  className,
  children,
  ...props
}: TabsProps<Value>): ReactNode {
  return (
    <Primitive.Root
      {...props}
      onValueChange={(value) => onValueChange(value as Value)}
      className={clsx('flex min-h-0 min-w-0 flex-col gap-4', className)}
    >
      <Primitive.List
        aria-label={label}
        className="flex shrink-0 gap-1 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]"
      >
        {tabs.map((tab) => (
          <Primitive.Trigger
            key={tab.value}
            value={tab.value}
            className="flex h-10 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 px-2.5 font-medium text-muted -outline-offset-2 hover:text-fg aria-selected:border-fg aria-selected:text-fg"
          >
            {tab.label}
            {!!tab.count && <span className="rounded-full bg-subtle px-1.5 text-xs tabular-nums">{tab.count}</span>}
          </Primitive.Trigger>
        ))}
      </Primitive.List>
      {children}
    </Primitive.Root>
  );
}

/** With `forceMount` a panel stays alive while it is hidden, as a terminal must. */
export function TabPanel({ className, ...props }: ComponentProps<typeof Primitive.Content>): ReactNode {
  return <Primitive.Content {...props} className={clsx('min-h-0 flex-1 data-[state=inactive]:hidden', className)} />;
}
