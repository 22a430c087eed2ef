import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Checkbox } from '@/components/ui/choice';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import type { Rule } from '@/guard/rules/schemas';
import { ListField } from '../fields/list-field';
import { listFaults, type RuleForm } from './form';

const LISTS = [
  { list: 'should_fire', label: 'Should fire on', noun: 'example' },
  { list: 'should_not_fire', label: 'Should not fire on', noun: 'near miss' },
] as const;

/** `haveRun` says that an example without a fault has passed. */
export function ExampleFields(props: RuleForm & { examples: Rule['examples']; haveRun: boolean }): ReactNode {
  const { examples, haveRun, set } = props;
  return (
    <div className="grid items-start gap-4 sm:grid-cols-2">
      {LISTS.map(({ list, label, noun }) => (
        <ListField
          key={list}
          {...{ label, noun }}
          values={examples?.[list]}
          onChange={(values) => set({ examples: { ...examples, [list]: values } })}
          faultAt={listFaults(props, `examples.${list}`)}
        >
          {(value, onChange, control) => (
            <div className="relative flex min-w-0 flex-1">
              <Textarea
                mono
                rows={Math.min(5, value.split('\n').length)}
                className="field-sizing-content max-h-32 resize-none pr-8"
                {...control}
                value={value}
                onChange={({ target }) => onChange(target.value)}
              />
              {haveRun && value && !control['aria-invalid'] && (
                <Check role="img" aria-label="Passes" className="absolute top-2 right-2 text-success" />
              )}
            </div>
          )}
        </ListField>
      ))}
    </div>
  );
}

export function AdvancedFields({ rule, set, faults, newId }: RuleForm & { newId?: string }): ReactNode {
  const hasFault = ['id', 'subagent', 'severity'].some((field) => faults.has(field));
  return (
    <Disclosure title="Advanced" open={hasFault || undefined}>
      <div className="grid items-start gap-4 sm:grid-cols-3">
        <Field label="Id" hint="Names the rule to the agent and in logs." error={faults.get('id')}>
          <Input
            mono
            disabled={newId === undefined}
            placeholder={newId}
            value={rule.id}
            onChange={({ target }) => set({ id: target.value })}
          />
        </Field>
        <Field label="Sub-agent" hint="Only calls from this type." error={faults.get('subagent')}>
          <Input
            mono
            placeholder="Any caller"
            value={rule.subagent ?? ''}
            onChange={({ target }) => set({ subagent: target.value || undefined })}
          />
        </Field>
        <Field label="Severity" hint="The highest is named first." error={faults.get('severity')}>
          <Input
            type="number"
            step="any"
            placeholder="0"
            defaultValue={rule.severity}
            onChange={({ target }) => set({ severity: target.value ? target.valueAsNumber : undefined })}
          />
        </Field>
      </div>
      <Checkbox
        label="Ignore case"
        checked={rule.flags === 'i'}
        onCheckedChange={(on) => set({ flags: on ? 'i' : undefined })}
      />
      <Checkbox
        label="Treat newlines and tabs as spaces"
        checked={rule.norm === true}
        onCheckedChange={(on) => set({ norm: on || undefined })}
      />
    </Disclosure>
  );
}
