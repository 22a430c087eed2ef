import { ArrowRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Change } from '@/common/policy/changes';
import type { Facts } from '@/common/policy/labels';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { List } from '@/components/ui/card';
import { Untrusted } from '@/components/ui/code';

const SHOWN_AT_FIRST = 30;

/** What gets weaker comes first. */
export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  if (changes.length === 0) return <p className="text-muted">No rule behaves differently.</p>;
  const sorted = changes.toSorted((a, b) => Math.sign(b.weaker.length) - Math.sign(a.weaker.length));
  return (
    <>
      <List aria-label="Changes">
        {sorted.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map(({ key, title, before, after, weaker }) => (
          <li key={key} className="space-y-1.5 px-4 py-3">
            <div className="wrap-anywhere flex flex-wrap items-center gap-2 font-medium">
              <Untrusted>{title}</Untrusted>
              <Badge tone={before ? 'neutral' : 'success'}>{!before ? 'Added' : after ? 'Changed' : 'Removed'}</Badge>
              {weaker.length > 0 && <Badge tone="danger">Weaker</Badge>}
            </div>
            {weaker.length > 0 && <p className="wrap-anywhere text-danger">{weaker.join(' ')}</p>}
            {after && <FactTable before={before} facts={after} />}
          </li>
        ))}
      </List>
      {!showsAll && changes.length > SHOWN_AT_FIRST && (
        <Button onClick={() => setShowsAll(true)}>Show all {changes.length} changes</Button>
      )}
    </>
  );
}

/** With `before`, only what differs. */
export function FactTable({ facts, before }: { facts: Facts; before?: Facts }): ReactNode {
  const labels = Object.keys({ ...facts, ...before }).filter((label) => facts[label] !== before?.[label]);
  return (
    <dl className="grid grid-cols-[6.5rem_1fr] gap-x-3 gap-y-1.5 text-xs leading-5">
      {labels.map((label) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere flex min-w-0 flex-wrap gap-x-2 whitespace-pre-wrap">
            {before?.[label] && (
              <del className="text-muted">
                <Untrusted>{before[label]}</Untrusted>
              </del>
            )}
            {before?.[label] && facts[label] && <ArrowRight className="mt-1 size-3! text-muted" />}
            {facts[label] && (
              <span>
                <Untrusted>{facts[label]}</Untrusted>
              </span>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
