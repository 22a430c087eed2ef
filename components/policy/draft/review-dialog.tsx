import type { ReactNode } from 'react';
import type { Change } from '@/common/policy/changes';
import { useAction } from '@/components/api/action';
import { isConflict } from '@/components/api/client';
import { Backtest } from '@/components/backtest/backtest';
import { Button } from '@/components/ui/button';
import { Callout, ErrorCallout } from '@/components/ui/callout';
import { Dialog } from '@/components/ui/dialog';
import { toast } from '@/components/ui/toast';
import type { Fault } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';
import { useFaults } from '../hooks';
import { ChangeList } from './change-list';
import { ConflictDialog } from './conflict-dialog';
import type { PartSpec } from './part';
import type { StoredDraft } from './stored';
import type { Draft } from './use-draft';

const NAMED_AT_MOST = 5;

export interface ReviewProps<Content> {
  draft: Draft<Content>;
  unsaved: StoredDraft<Content>;
  catalog: Catalog;
  changes: Change[];
  onClose(): void;
}

export function ReviewDialog<Content>(props: ReviewProps<Content>): ReactNode {
  const { draft, unsaved, changes, onClose } = props;
  const { faults } = useFaults(draft.spec, unsaved.content);
  const save = useAction({
    mutationFn: draft.save,
    onSuccess: (revision) => toast.success(`Saved as revision ${revision}. New sessions will use it.`),
  });
  if (draft.conflict && draft.saved.data && !save.isPending)
    return <ConflictDialog {...props} conflict={draft.conflict} theirs={draft.saved.data} onCombined={save.reset} />;

  const weaker = changes.filter((change) => change.weaker.length > 0).map(({ title }) => title);
  const footer = (
    <>
      <Button onClick={onClose}>Keep editing</Button>
      <Button variant="primary" disabled={faults.length > 0} loading={save.isPending} onClick={() => save.mutate()}>
        Save changes
      </Button>
    </>
  );
  return (
    <Dialog
      size="lg"
      title="Review changes"
      description="They apply to sessions that start after you save. Running sessions keep their rules."
      {...{ onClose, footer }}
    >
      {faults.length > 0 ? (
        <FaultCallout title="This cannot be saved yet" spec={draft.spec} content={unsaved.content} faults={faults} />
      ) : (
        <ErrorCallout error={isConflict(save.error) ? null : save.error} />
      )}
      {weaker.length > 0 && (
        <Callout tone="guard" title="What gets weaker">
          <Names names={weaker} />
        </Callout>
      )}
      <ChangeList changes={changes} />
      {faults.length === 0 && (
        <Backtest key={unsaved.base.revision} draft={{ [draft.spec.part]: unsaved.content }} startsAfterMs={0} />
      )}
    </Dialog>
  );
}

export function FaultCallout<Content>(props: {
  title: string;
  spec: PartSpec<Content>;
  content: Content;
  faults: Fault[];
}): ReactNode {
  const { title, spec, content, faults } = props;
  if (faults.length === 0) return null;
  return (
    <Callout tone="danger" title={title}>
      <Names names={faults.map(({ path, message }) => `${spec.nameAt(content, path) ?? path}: ${message}`)} />
    </Callout>
  );
}

function Names({ names }: { names: string[] }): ReactNode {
  return (
    <ul>
      {[...new Set(names.slice(0, NAMED_AT_MOST))].map((name) => (
        <li key={name}>{name}</li>
      ))}
      {names.length > NAMED_AT_MOST && <li>and {names.length - NAMED_AT_MOST} more</li>}
    </ul>
  );
}
