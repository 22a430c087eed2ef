import type { ComponentProps, ReactNode } from 'react';

/** Makes its whole Row a button. The row's other controls must be positioned, to stay clickable. */
export function RowButton(props: ComponentProps<'button'>): ReactNode {
  return <button type="button" data-row-link {...props} className="text-left after:absolute after:inset-0" />;
}
