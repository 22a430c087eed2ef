'use client';

import { type ReactNode, useMemo } from 'react';
import { CONNECT_TOOL } from '@/common/policy/names';
import { Command, Untrusted } from '@/components/ui/code';
import { Diff } from '@/components/ui/diff';
import type { RecordedCall } from '@/server/console/inbox/schemas';
import { inputParts } from './input-parts';

/** Up to this long, a field fits beside its name. */
const SHORT = 120;

/** All of a tool call's input, with edits as a diff. */
export function CallInput({ call: { tool, input, summary, truncated } }: { call: RecordedCall }): ReactNode {
  const parts = useMemo(() => inputParts(input), [input]);
  if (tool === CONNECT_TOOL) return <Command>{summary}</Command>;
  return (
    <div className="min-w-0 space-y-1.5">
      {parts.map((part, index) => (
        <div key={index}>{'diff' in part ? <Diff excerpt diff={part.diff} /> : <TextPart {...part} />}</div>
      ))}
      {truncated && <p className="text-muted text-xs">Only the start of a long input is kept.</p>}
    </div>
  );
}

function TextPart({ label, text }: { label?: string; text: string }): ReactNode {
  if (label === undefined) return <Command>{text}</Command>;
  const short = text.length <= SHORT && !text.includes('\n');
  return (
    <>
      <p className="wrap-anywhere font-mono text-xs leading-5">
        <span className="text-muted">
          <Untrusted>{label}</Untrusted>:
        </span>{' '}
        {short && <Untrusted>{text}</Untrusted>}
      </p>
      {!short && <Command>{text}</Command>}
    </>
  );
}
