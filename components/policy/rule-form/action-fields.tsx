import { type ReactNode, useState } from 'react';
import { ACTIONS } from '@/common/actions';
import { ACTION_WORDS, sentenceCase } from '@/common/policy/labels';
import { INSTALLS_PACK, SYSTEM_INSTALL } from '@/common/policy/names';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Segmented } from '@/components/ui/choice';
import { Disclosure } from '@/components/ui/disclosure';
import { Field } from '@/components/ui/field';
import { Textarea } from '@/components/ui/input';
import { DeciderField } from '../fields/scope-field';
import { NUDGE_LIMIT, nudgeLength, recommend, warningsFor } from '../rules/advice';
import type { RuleForm } from './form';

const ACTION_OPTIONS = ACTIONS.map((value) => ({ value, label: sentenceCase(value) }));

export function ActionFields(form: RuleForm): ReactNode {
  const { rule, set, faults } = form;
  const messageHint =
    rule.action === 'nudge'
      ? `${nudgeLength(rule)} characters. A nudge stays under ${NUDGE_LIMIT}.`
      : 'Say what to do instead. Left empty, the agent is told why the rule exists.';
  return (
    <>
      <Field label="Action" hint={ACTION_WORDS[rule.action]}>
        <Segmented
          className="w-full"
          options={ACTION_OPTIONS}
          value={rule.action}
          onValueChange={(action) => set({ action })}
        />
      </Field>
      <Disclosure title="Help me choose">
        <Questions {...form} />
      </Disclosure>
      {rule.action === 'ask' && rule.id !== SYSTEM_INSTALL && (
        <DeciderField
          value={rule.decidedBy}
          inherited={rule.pack === INSTALLS_PACK ? 'As in Tool approvals' : undefined}
          onChange={(decidedBy) => set({ decidedBy })}
        />
      )}
      <Field label="Message to the agent" hint={messageHint} error={faults.get('message')}>
        <Textarea
          rows={2}
          placeholder="Releases are published by CI. Push a version tag instead."
          value={rule.message ?? ''}
          onChange={({ target }) => set({ message: target.value || (rule.pack ? '' : undefined) })}
        />
      </Field>
      {warningsFor(rule).map((warning) => (
        <Callout key={warning} tone="guard">
          {warning}
        </Callout>
      ))}
    </>
  );
}

const ANSWERS = [
  { value: 'yes', label: 'Yes' },
  { value: 'no', label: 'No' },
] as const;

function Questions({ rule, set }: RuleForm): ReactNode {
  const [undone, setUndone] = useState<'yes' | 'no'>();
  const [exact, setExact] = useState<'yes' | 'no'>();
  const advice = undone && exact && recommend(undone === 'yes', exact === 'yes');
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Can it be undone?" hint="Could the agent put it right afterwards?">
          <Segmented options={ANSWERS} value={undone} onValueChange={setUndone} />
        </Field>
        <Field label="Is the match exact?" hint="Is every call that it matches a mistake?">
          <Segmented options={ANSWERS} value={exact} onValueChange={setExact} />
        </Field>
      </div>
      {advice && (
        <Callout
          tone="accent"
          title={`Recommended: ${advice.action}`}
          action={
            rule.action !== advice.action && (
              <Button size="sm" onClick={() => set({ action: advice.action })}>
                Use {advice.action}
              </Button>
            )
          }
        >
          {advice.reason} {rule.action === 'monitor' && 'Leave it on monitor until you have seen what it fires on.'}
        </Callout>
      )}
    </>
  );
}
