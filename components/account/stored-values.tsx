'use client';

import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '@/components/api/action';
import { faultAt } from '@/components/api/client';
import { SelectField, TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Button, IconButton } from '@/components/ui/button';
import { List, Row, RowText } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/dialog';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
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
  const remove = useAction({ mutationFn: () => kind.remove(name), onSuccess: close });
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
  /** Offers these names in place of a text box. */
  choices?: { name: string; label: string }[];
  onClose: () => void;
}

export function ValueDialog({
  kind,
  title = `Add a ${kind.noun}`,
  name,
  choices,
  onClose,
}: ValueDialogProps): ReactNode {
  const form = useForm({
    defaultValues: { name: name ?? choices?.[0]?.name ?? '', value: '' },
    send: ({ name, value }) => kind.store(name.trim(), value),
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
      form={form}
      onClose={onClose}
    >
      {choices && (
        <SelectField label="Kind" {...form.field('name')}>
          {choices.map(({ name, label }) => (
            <option key={name} value={name}>
              {label} ({name})
            </option>
          ))}
        </SelectField>
      )}
      {!name && !choices && (
        <TextField
          label={kind.nameLabel}
          mono
          pattern=".*[^\.\s].*"
          placeholder={kind.namePlaceholder}
          {...form.field('name')}
        />
      )}
      <Field label={kind.valueLabel} hint={kind.valueHint} error={faultAt(form.request.error, 'value')}>
        {kind.multiline ? (
          <Textarea mono required rows={8} {...form.register('value')} />
        ) : (
          <SecretInput required {...form.register('value')} />
        )}
      </Field>
    </FormDialog>
  );
}
