'use client';

import clsx from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from './button';
import { Untrusted } from './code';
import { type DiffLine, diffLines } from './diff-lines';

const LINES_PER_STEP = 1000;

const COLOURS: Record<DiffLine['kind'], string> = {
  header: 'bg-subtle text-muted',
  hunk: 'bg-accent-soft text-accent',
  added: 'bg-success-soft text-success',
  removed: 'bg-danger-soft text-danger',
  context: '',
};

const GUTTER = 'w-10 shrink-0 select-none pr-2 text-right text-muted';

interface DiffProps {
  diff: string;
  /** One hunk whose place in its file is unknown, so it gets no line numbers. */
  excerpt?: boolean;
  className?: string;
}

/** Renders a unified diff, as git or `createPatch` writes it. */
export function Diff({ diff, excerpt, className }: DiffProps): ReactNode {
  const lines = useMemo(() => diffLines(diff).slice(excerpt ? 1 : 0), [diff, excerpt]);
  const [shown, setShown] = useState(LINES_PER_STEP);
  return (
    <div className={clsx('min-w-0 overflow-hidden rounded-md border bg-surface', className)}>
      {lines.slice(0, shown).map((line, index) => (
        <div key={index} className={clsx('flex font-mono text-xs leading-5', COLOURS[line.kind])}>
          {!excerpt && <span className={clsx(GUTTER, 'max-sm:hidden')}>{line.before}</span>}
          {!excerpt && <span className={GUTTER}>{line.after}</span>}
          <span className="wrap-anywhere min-w-0 whitespace-pre-wrap pr-3 pl-1 first:pl-3">
            <Untrusted>{line.text}</Untrusted>
          </span>
        </div>
      ))}
      {lines.length > shown && (
        <Button size="sm" className="m-2" onClick={() => setShown(shown + LINES_PER_STEP)}>
          Show more ({(lines.length - shown).toLocaleString()} lines left)
        </Button>
      )}
    </div>
  );
}
