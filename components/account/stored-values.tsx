'use client';

import { useMutation } from '@tanstack/react-query';
import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { faultAt } from '@/components/api/client';
import { FormError, textOf } from '@/components/api/form';
import { Button, IconButton } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { ConfirmDialog, FormDialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import { Section } from '@/components/ui/page';
import { RelativeTime } from '@/components/ui/time';
import { toast } from '@/components/ui/toast';
import type { StoredName } from '@/server/console/vault/schemas';
import { SecretInput } from './secret-input';

/** One kind of write-only value: how it is asked for, stored and removed. */
export interface ValueKind {
  noun: string;
  nameLabel: string;
  namePlaceholder: string;
  valueLabel: string;
  valueHint?: string;
  multiline?: boolean;
  store(name: string, value: string): Promise<unknown>;
  remove(name: string): Promise<unknown>;
}

export const VARIABLE_WORDS = {
  noun: 'variable',
  nameLabel: 'Name',
  namePlaceholder: 'NPM_TOKEN',
  valueLabel: 'Value',
};

interface StoredValuesProps {
  title: string;
  description: string;
  kind: ValueKind;
  items: StoredName[];
}

export function StoredValues({ title, description, kind, items }: StoredValuesProps): ReactNode {
  const [adding, setAdding] = useState(false);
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
      {adding && <ValueDialog kind={kind} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function ValueRow({ kind, item: { name, updatedAt } }: { kind: ValueKind; item: StoredName }): ReactNode {
  const [doing, setDoing] = useState<'replace' | 'remove'>();
  const close = (): void => setDoing(undefined);
  const remove = useMutation({ mutationFn: () => kind.remove(name), onSuccess: close });
  return (
    <Row>
      <RowText title={<span className="font-mono text-xs leading-5">{name}</span>}>
        Stored <RelativeTime time={updatedAt} />
      </RowText>
      <Button size="sm" aria-label={`Replace ${name}`} onClick={() => setDoing('replace')}>
        Replace
      </Button>
      <IconButton size="sm" icon={Trash2} label={`Remove ${name}`} onClick={() => setDoing('remove')} />
      {doing === 'replace' && <ValueDialog kind={kind} title={`Replace ${name}`} name={name} onClose={close} />}
      <ConfirmDialog
        open={doing === 'remove'}
        title={`Remove ${name}?`}
        description="New sessions will not get it. Those that have it keep it."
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

interface ValueDialogProps {
  kind: ValueKind;
  title?: string;
  /** Fixes the name. */
  name?: string;
  /** Takes the place of the name's text box, with a control called `name`. */
  children?: ReactNode;
  onClose: () => void;
}

export function ValueDialog({
  kind,
  title = `Add a ${kind.noun}`,
  name,
  children,
  onClose,
}: ValueDialogProps): ReactNode {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (values: FormData) => kind.store(name ?? textOf(values, 'name').trim(), textOf(values, 'value')),
    onSuccess() {
      toast.success('Stored. It reaches sessions that start from now on.');
      onClose();
    },
  });
  return (
    <FormDialog
      title={title}
      description="It is stored encrypted, and never shown again."
      size={kind.multiline ? 'md' : 'sm'}
      submitLabel="Store"
      loading={isPending}
      onSubmit={mutate}
      onClose={onClose}
    >
      {children ??
        (!name && (
          <Field label={kind.nameLabel} error={faultAt(error, 'name') ?? faultAt(error, 'server')}>
            <Input mono required pattern=".*[^\.\s].*" name="name" placeholder={kind.namePlaceholder} />
          </Field>
        ))}
      <Field label={kind.valueLabel} hint={kind.valueHint} error={faultAt(error, 'value') ?? faultAt(error, 'token')}>
        {kind.multiline ? <Textarea mono required rows={8} name="value" /> : <SecretInput required name="value" />}
      </Field>
      <FormError error={error} />
    </FormDialog>
  );
}
