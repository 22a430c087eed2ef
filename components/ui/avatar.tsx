import type { ReactNode } from 'react';

export function Avatar({ name }: { name: string }): ReactNode {
  const initials = name.split(/\s+/, 2).map(([first]) => first);
  return (
    <span
      aria-hidden
      className="grid size-7 shrink-0 place-items-center rounded-full border bg-subtle font-medium text-[0.6875rem] text-muted uppercase"
    >
      {initials.join('')}
    </span>
  );
}
