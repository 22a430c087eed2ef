'use client';

import { type ReactNode, useState } from 'react';
import { isModelVariable } from '@/common/model-providers';
import { faultAt } from '@/components/api/client';
import { SelectField, TextField } from '@/components/forms/fields';
import { FormDialog } from '@/components/forms/form';
import { useForm } from '@/components/forms/use-form';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import { toast } from '@/components/ui/toast';
import type { StoredName } from '@/server/console/vault/schemas';
import { SecretInput } from './secret-input';
import type { ValueKind } from './value-kind';

const SECRECY = {
  guess: { label: 'Let Agent Guard guess', hint: 'In doubt, it is a secret. You can change that later.' },
  secret: { label: 'A secret', hint: 'It is not shown again, is masked, and is refused in a push.' },
  plain: { label: 'A plain setting', hint: 'It can be read and edited here, and is not masked.' },
};
type Secrecy = keyof typeof SECRECY;

interface ValueDialogProps {
  kind: ValueKind;
  title?: string;
  /** The value to change. Without it, one is added. */
  item?: StoredName;
  /** Offers these names in place of a text box. */
  choices?: { name: string; label: string; stored?: StoredName }[];
  onClose: () => void;
}

export function ValueDialog({
  kind,
  title = `Add a ${kind.noun}`,
  item,
  choices,
  onClose,
}: ValueDialogProps): ReactNode {
  // As it was when the dialog opened, so that the server can refuse a save over someone else's.
  const [seen] = useState(item);
  const storedAs = (name: string): StoredName | undefined =>
    seen ?? choices?.find((choice) => choice.name === name)?.stored;
  // A plain setting is guessed again, so that a real password typed over a default one does not stay readable.
  const canGuess = !!kind.mark && !kind.multiline && !seen?.secret;
  const initial: Secrecy = canGuess ? 'guess' : seen?.secret === false ? 'plain' : 'secret';
  const form = useForm({
    defaultValues: {
      name: seen?.name ?? choices?.[0]?.name ?? '',
      value: seen?.value ?? '',
      secrecy: initial as Secrecy,
    },
    send({ name, value, secrecy }) {
      const updatedAt = storedAs(name)?.updatedAt;
      return kind.store(name.trim(), {
        value,
        secret: secrecy === 'guess' ? undefined : secrecy === 'secret',
        replaces: updatedAt ? { updatedAt } : null,
      });
    },
    onSuccess() {
      const reach = isModelVariable(form.getValues('name'))
        ? 'new sessions, and running ones that have a key'
        : 'sessions that start from now on';
      toast.success(`Stored. It reaches ${reach}.`);
      onClose();
    },
  });
  const { name, secrecy } = form.watch();
  const Value = secrecy === 'plain' || (secrecy === 'guess' && seen?.value) ? Input : SecretInput;
  return (
    <FormDialog
      title={title}
      description={
        kind.mark || kind.choices ? 'It is stored encrypted.' : 'It is stored encrypted, and never shown again.'
      }
      size={kind.multiline ? 'md' : 'sm'}
      submitLabel="Store"
      form={form}
      onClose={onClose}
    >
      {choices && (
        <SelectField
          label="Kind"
          hint={storedAs(name) && 'This replaces the one that is stored.'}
          {...form.field('name')}
        >
          {choices.map(({ name, label }) => (
            <option key={name} value={name}>
              {label} ({name})
            </option>
          ))}
        </SelectField>
      )}
      {!seen && !choices && (
        <TextField
          label={kind.nameLabel}
          mono
          pattern=".*[^\.\s].*"
          placeholder={kind.namePlaceholder}
          {...form.field('name')}
        />
      )}
      <Field label={kind.valueLabel} hint={kind.valueHint} error={faultAt(form.request.error, 'value')}>
        {kind.multiline || seen?.value?.includes('\n') ? (
          <Textarea mono required rows={8} {...form.register('value')} />
        ) : (
          <Value mono required {...form.register('value')} />
        )}
      </Field>
      {kind.mark && !choices && (
        <SelectField
          label="Treat as"
          hint={
            seen && secrecy === 'guess' ? 'It stays plain, unless it now looks like a secret.' : SECRECY[secrecy].hint
          }
          {...form.field('secrecy')}
        >
          {Object.entries(SECRECY)
            .filter(([option]) => canGuess || option !== 'guess')
            .map(([option, { label }]) => (
              <option key={option} value={option}>
                {label}
              </option>
            ))}
        </SelectField>
      )}
    </FormDialog>
  );
}
