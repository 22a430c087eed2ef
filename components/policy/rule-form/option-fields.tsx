import { type ReactNode, useState } from 'react';
import { optionsOf, sentenceCase } from '@/common/policy/labels';
import { same } from '@/common/same';
import { Checkbox } from '@/components/ui/choice';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import type { OptionSchema } from '@/server/console/policy/schemas';
import type { RuleForm } from './form';

/** A form for a check's options, built from their schema. */
export function OptionFields({ rule, set, faults, catalog }: RuleForm): ReactNode {
  const values = optionsOf(rule, catalog);
  const schemas = catalog.checks.find(({ id }) => id === rule.check)?.options ?? {};
  return Object.entries(schemas).map(([name, schema]) => {
    function onChange(value: unknown): void {
      const options = Object.entries({ ...values, [name]: value });
      const given = options.filter(([key, it]) => key in schemas && !same(it, schemas[key]?.default));
      set({ options: Object.fromEntries(given) });
    }
    const error = [...faults].find(([path]) => `${path}.`.startsWith(`options.${name}.`))?.[1];
    return <Option key={name} label={sentenceCase(name)} value={values[name]} {...{ schema, error, onChange }} />;
  });
}

interface OptionProps {
  label: string;
  schema: OptionSchema;
  value: unknown;
  error?: string;
  onChange(value: unknown): void;
}

function Option({ label, schema: { type, description }, value, error, onChange }: OptionProps): ReactNode {
  const [text, setText] = useState(Array.isArray(value) ? value.join(', ') : String(value ?? ''));
  if (type === 'boolean')
    return <Checkbox label={label} hint={description} checked={value === true} onCheckedChange={onChange} />;

  function update(typed: string): void {
    setText(typed);
    if (type === 'array') onChange(typed.split(/[\s,]+/).filter(Boolean));
    else onChange(type === 'string' ? typed : Number(typed));
  }

  return (
    <Field
      label={label}
      error={error}
      hint={`${description ?? ''}${type === 'array' ? ' Separate them with commas.' : ''}`}
    >
      <Input mono value={text} onChange={({ target }) => update(target.value)} />
    </Field>
  );
}
