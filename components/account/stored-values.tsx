'use client';

import { Eye, EyeOff, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isModelVariable } from '@/common/model-providers';
import { useAction } from '@/components/api/action';
import { Badge } from '@/components/ui/badge';
import { Button, IconButton } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Section } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/time';
import type { StoredName } from '@/server/console/vault/schemas';
import { ValueDialog } from './value-dialog';
import type { ValueKind } from './value-kind';

interface StoredValuesProps {
  title: string;
  description: string;
  kind: ValueKind;
  items: StoredName[];
}

export function StoredValues({ title, description, kind, items }: StoredValuesProps): ReactNode {
  const [adding, setAdding] = useState(false);
  const choices = kind.choices?.map((each) => ({ ...each, stored: items.find(({ name }) => name === each.name) }));
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add {kind.noun}
    </Button>
  );
  return (
    <Section title={title} description={description} actions={add}>
      <List>
        {items.map((item) => (
          <ValueRow key={item.name} kind={kind} item={item} />
        ))}
        {items.length === 0 && <Row className="text-muted">No {kind.noun}s yet.</Row>}
      </List>
      {adding && <ValueDialog kind={kind} choices={choices} onClose={() => setAdding(false)} />}
    </Section>
  );
}

interface ValueProps {
  kind: ValueKind;
  item: StoredName;
}

function ValueRow({ kind, item }: ValueProps): ReactNode {
  const { name, updatedAt, secret, value } = item;
  const [doing, setDoing] = useState<'change' | 'mark' | 'remove'>();
  const close = (): void => setDoing(undefined);
  const remove = useAction({ mutationFn: () => kind.remove(name), onSuccess: close });
  const verb = value === undefined ? 'Replace' : 'Edit';
  return (
    <Row>
      <RowText
        title={
          <>
            <span className="truncate font-mono text-xs leading-5">{name}</span>
            {kind.mark && <Badge>{secret ? 'Secret' : 'Plain'}</Badge>}
          </>
        }
      >
        {value === undefined || kind.multiline ? (
          <>
            Stored <RelativeTime time={updatedAt} />
          </>
        ) : (
          <span className="block truncate font-mono text-xs leading-5">{value}</span>
        )}
      </RowText>
      <Button size="sm" aria-label={`${verb} ${name}`} onClick={() => setDoing('change')}>
        {verb}
      </Button>
      {kind.mark && (
        <IconButton
          size="sm"
          icon={secret ? Eye : EyeOff}
          label={`Make ${name} ${secret ? 'a plain setting' : 'a secret'}`}
          onClick={() => setDoing('mark')}
        />
      )}
      <IconButton size="sm" icon={Trash2} label={`Remove ${name}`} onClick={() => setDoing('remove')} />
      {doing === 'change' && <ValueDialog kind={kind} title={`${verb} ${name}`} item={item} onClose={close} />}
      {doing === 'mark' && <SecrecyDialog kind={kind} item={item} onClose={close} />}
      <ConfirmDialog
        open={doing === 'remove'}
        title={`Remove ${name}?`}
        description={
          isModelVariable(name)
            ? 'Running sessions stop using it at once.'
            : 'New sessions will not get it. Those that have it keep it.'
        }
        confirmLabel="Remove"
        danger
        onConfirm={() => remove.mutate()}
        loading={remove.isPending}
        error={remove.error}
        onClose={close}
      />
    </Row>
  );
}

function SecrecyDialog({ kind, item, onClose }: ValueProps & { onClose: () => void }): ReactNode {
  // As it was when the dialog opened, so that a value stored since is not shown by mistake.
  const [{ name, secret, updatedAt }] = useState(item);
  const mark = useAction({
    mutationFn: async () => kind.mark?.(name, { secret: !secret, replaces: { updatedAt } }),
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      open
      title={`Make ${name} ${secret ? 'a plain setting' : 'a secret'}?`}
      description={
        secret
          ? 'Its value will show here, in Activity and in Changes, and work that holds it can be pushed.'
          : 'Its value will be masked from now on, and work that holds it cannot be pushed. What is already recorded stays as it is.'
      }
      confirmLabel={secret ? 'Make plain' : 'Make secret'}
      danger={secret}
      onConfirm={() => mark.mutate()}
      loading={mark.isPending}
      error={mark.error}
      onClose={onClose}
    />
  );
}
