import { type ReactNode, useEffect, useRef, useState } from 'react';
import { same } from '@/common/same';
import { Callout } from '@/components/ui/callout';
import { Segmented } from '@/components/ui/choice';
import { Field } from '@/components/ui/field';
import type { Catalog } from '@/server/console/policy/schemas';
import { FactTable } from './change-list';
import { SIDES } from './conflict-dialog';
import { merge, type Side } from './merge';
import type { PartSpec } from './part';

interface EntryMergeOptions<Content, Entry> {
  spec: PartSpec<Content>;
  /** The page's content as it is now. */
  content: Content;
  catalog: Catalog;
  /** The entry's key in `spec.toItems`. A new entry has none. */
  key: string | undefined;
  /** What the form holds. */
  mine: Entry;
  /** Stands for the entry where the content has none. */
  absent?: Entry;
  wasTried: boolean;
}

interface EntryMerge<Entry> {
  /** With both sides' changes. Undefined if the other side removed it, and that stands. */
  merged: Entry | undefined;
  /** False until a clash is decided, and once `merged` is out of date. */
  isSettled(): boolean;
  /** Says what the other side changed, and asks about a clash. */
  notice: ReactNode;
}

/** Keeps what another owner or tab changes in a rule or tool while its form is open. */
export function useEntryMerge<Content, Entry>(options: EntryMergeOptions<Content, Entry>): EntryMerge<Entry> {
  const { spec, content, catalog, key = '', mine, absent, wasTried } = options;
  const [opened] = useState(content);
  const [was, theirs] = [opened, content].map((each) => spec.toItems(each).get(key) ?? absent);
  const latest = useRef(theirs);
  useEffect(() => {
    latest.current = theirs;
  });
  // A choice holds only for the change that was on screen.
  const [choice, setChoice] = useState<{ side: Side; about: unknown }>();
  const side = choice && same(choice.about, theirs) ? choice.side : undefined;
  const only = (entry: unknown): Map<string, unknown> => new Map([[key, entry]]);
  const { items, clashes } = merge(only(was), only(mine), only(theirs), () => side ?? 'mine');
  const isUndecided = clashes.length > 0 && !side;

  const change = same(was, theirs)
    ? undefined
    : spec.compare(opened, content, catalog).find((each) => each.key === key);
  const notice = !same(was, theirs) && (
    <Callout
      tone="accent"
      title={`This was ${change && !change.after ? 'removed or renamed' : 'changed'} while the form was open`}
    >
      {change?.after && <FactTable before={change.before} facts={change.after} />}
      {clashes.length > 0 ? (
        <Field label="You both changed the same thing" error={wasTried && isUndecided && 'Choose which stands'}>
          <Segmented options={SIDES} value={side} onValueChange={(next) => setChoice({ side: next, about: theirs })} />
        </Field>
      ) : (
        <p>That change is kept, along with yours.</p>
      )}
    </Callout>
  );
  return {
    merged: items.get(key) as Entry | undefined,
    isSettled: () => !isUndecided && same(latest.current, theirs),
    notice,
  };
}
