import type { ReactNode } from 'react';
import { Command } from '@/components/ui/code';
import type { During } from '@/server/protocol/network';

/** The call that a connection came from. */
export function DuringCall({ during }: { during: During | undefined }): ReactNode {
  if (!during) return <p className="text-muted">No tool call was running.</p>;
  return (
    <div className="min-w-0 space-y-1">
      <p className="text-muted text-xs">For this call</p>
      <Command>{during.tool === 'Bash' ? during.summary : `${during.tool} ${during.summary}`}</Command>
    </div>
  );
}
