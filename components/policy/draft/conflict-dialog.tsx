import { type ReactNode, useState } from 'react';
import type { Change } from '@/common/policy/changes';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Segmented } from '@/components/ui/choice';
import { Dialog } from '@/components/ui/dialog';
import { Section } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/time';
import type { Catalog, RevisionView } from '@/server/console/policy/schemas';
import { ChangeList, FactTable } from './change-list';
import { merge, type Side } from './merge';
import type { StoredDraft } from './stored';
import type { Draft } from './use-draft';

interface ConflictProps<Content> {
  draft: Draft<Content>;
  unsaved: StoredDraft<Content>;
  catalog: Catalog;
  conflict: RevisionView;
  theirs: Content;
  onCombined(): void;
  onClose(): void;
}

export function ConflictDialog<Content>(props: ConflictProps<Content>): ReactNode {
  const { draft, unsaved, catalog, conflict, theirs, onCombined, onClose } = props;
  const { toItems, fromItems, compare, title } = draft.spec;
  const [choices, setChoices] = useState(new Map<string, Side>());
  const base = unsaved.base.content;
  const choiceFor = (key: string): Side => choices.get(key) ?? 'mine';
  const groups = draft.spec.groups?.(catalog) ?? [];
  const sides = { mine: toItems(unsaved.content), theirs: toItems(theirs) };
  const { items, clashes } = merge(toItems(base), sides.mine, sides.theirs, choiceFor, groups);
  const changes = { mine: compare(base, unsaved.content, catalog), theirs: compare(base, theirs, catalog) };

  function changeOf(side: Side, key: string): Change | undefined {
    const group = groups.find((each) => each.key === key);
    if (!group) return changes[side].find((change) => change.key === key);
    const changed = changes[side].filter((change) => group.members.includes(change.key)).map(({ title }) => title);
    const after = sides[side].has(key) ? { Pack: 'On', Changed: changed.join('\n') } : { Pack: 'Off' };
    return { key, title: group.title, after, weaker: [] };
  }

  function combine(): void {
    draft.replace(fromItems(items), 'Your draft now holds both sets of changes.');
    onCombined();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Keep editing</Button>
      <Button variant="primary" disabled={clashes.some((key) => !choices.has(key))} onClick={combine}>
        Combine and review
      </Button>
    </>
  );
  const description = (
    <>
      Revision {conflict.revision}, <RelativeTime time={conflict.savedAt} />. Your draft is kept, and is not saved.
      Combine the two, and neither is lost.
    </>
  );
  return (
    <Dialog size="lg" title={`${conflict.author} saved ${title} meanwhile`} {...{ description, footer, onClose }}>
      {clashes.length > 0 && (
        <Section title="You both changed the same thing" description="Choose which stands. Theirs stays in History.">
          {clashes.map((key) => (
            <Clash
              key={key}
              mine={changeOf('mine', key)}
              theirs={changeOf('theirs', key)}
              choice={choices.get(key)}
              onChoose={(side) => setChoices(new Map(choices).set(key, side))}
            />
          ))}
        </Section>
      )}
      <Section title="Saved since your draft began">
        <ChangeList changes={changes.theirs} />
      </Section>
    </Dialog>
  );
}

export const SIDES = [
  { value: 'mine', label: 'Keep mine' },
  { value: 'theirs', label: 'Keep theirs' },
] as const;

function Clash(props: { mine?: Change; theirs?: Change; choice?: Side; onChoose(side: Side): void }): ReactNode {
  const title = (props.mine ?? props.theirs)?.title;
  return (
    <Card className="space-y-3">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="wrap-anywhere font-medium">{title}</p>
        <Segmented label={title} options={SIDES} value={props.choice} onValueChange={props.onChoose} />
      </div>
      <div className="grid gap-3 sm:grid-cols-2">
        {SIDES.map(({ value: side }) => {
          const change = props[side];
          return (
            <div key={side} className="space-y-1">
              <p className="font-medium text-xs capitalize">{side}</p>
              {change?.after ? (
                <FactTable before={change.before} facts={change.after} />
              ) : (
                <p className="text-xs">{change ? 'Removed' : 'As it was'}</p>
              )}
            </div>
          );
        })}
      </div>
    </Card>
  );
}
