import type { ReactNode } from 'react';

/** One exported page serves every session: the console's server maps each id to it. */
export function generateStaticParams(): { id: string }[] {
  return [{ id: '_' }];
}

export default function SessionPage(): ReactNode {
  return null;
}
