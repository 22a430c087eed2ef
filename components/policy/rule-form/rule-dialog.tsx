'use client';

import { type ReactNode, useState } from 'react';
import { freeId, shortest, withRule } from '@/common/policy/edits';
import { builtInRules, override } from '@/common/policy/expand';
import { titleOf, whenItFires } from '@/common/policy/labels';
import { Backtest } from '@/components/backtest/backtest';
import { FormDialog } from '@/components/forms/form';
import { Callout } from '@/components/ui/callout';
import { Field } from '@/components/ui/field';
import { Input, Textarea } from '@/components/ui/input';
import type { ExpandedRule, Rule } from '@/guard/rules/schemas';
import type { Catalog, Guardrails } from '@/server/console/policy/schemas';
import { useEntryMerge } from '../draft/use-entry-merge';
import { ScopeField } from '../fields/scope-field';
import { useEntryForm } from '../fields/use-entry-form';
import { GUARDRAILS, type GuardrailsDraft, useGuardrailsDraft } from '../guardrails/draft';
import { faultsUnder, useFaults } from '../hooks';
import { NUDGE_LIMIT, nudgeLength } from '../rules/advice';
import { ActionFields } from './action-fields';
import { AdvancedFields, ExampleFields } from './detail-fields';
import type { RuleForm } from './form';
import { type LooksAt, looksAtOf, MatchFields } from './match-fields';

/** Only a backtest can warn that a nudge is noisy, so one starts when typing rests. */
const NUDGE_BACKTEST_MS = 1000;

interface RuleDialogProps {
  /** With the id of a rule in the draft, changes to that rule. Otherwise the start of a new one. */
  rule?: Partial<Rule>;
  onClose(): void;
  /** Called once the rule is in the draft. */
  onDone?(rule: Rule): void;
}

/** The rule form. It works on any page, and writes only to the draft. */
export function RuleDialog(props: RuleDialogProps): ReactNode {
  const draft = useGuardrailsDraft();
  const { content, catalog } = draft;
  return content && catalog ? <LoadedDialog {...props} {...{ draft, content, catalog }} /> : null;
}

type LoadedProps = RuleDialogProps & { draft: GuardrailsDraft; content: Guardrails; catalog: Catalog };

function LoadedDialog({ rule: given = {}, onClose, onDone, draft, content, catalog }: LoadedProps): ReactNode {
  const [isNew] = useState(!draft.rules.some(({ id }) => id === given.id));
  const base = isNew ? undefined : builtInRules(content, catalog).get(given.id ?? '');
  const { form: status, entry, set, wasTried } = useEntryForm(firstEntry(given, isNew, content), accept);
  const rule = override(base, { ...entry, pack: undefined });
  const [looksAt, setLooksAt] = useState(() => looksAtOf(rule));
  const id = entry.id || freeId(entry.meta?.title ?? '', content, catalog);
  const mine = shortest({ ...entry, id }, base);
  const key = isNew ? undefined : `rule:${id}`;
  // A pack's rule with no entry is not removed: it is as the pack has it.
  const absent = base && { id };
  const { merged, isSettled, notice } = useEntryMerge({
    spec: GUARDRAILS,
    content,
    catalog,
    key,
    mine,
    absent,
    wasTried,
  });
  const finished = merged ?? mine;
  const alone = { extends: base?.pack ? [base.pack] : [], rules: [finished] };

  const checked = useFaults(GUARDRAILS, alone);
  const omissions = omissionsOf(rule, looksAt, isNew && draft.rules.some((other) => other.id === id));
  const found = faultsUnder(checked.faults, 'rules.0');
  // What is merely not filled in yet is no fault until the person says that they are done.
  if (omissions.has('any') || omissions.has('tool')) found.delete('any');
  const faults = new Map([...found, ...(wasTried ? omissions : [])]);
  const form: RuleForm = { rule, faults, catalog, set };
  const haveRun = checked.isCurrent && checked.faults.every(({ path }) => /\.examples\.|\.scope$/.test(path));
  const unplaced = [...faults].filter(([path]) => !hasField(path, looksAt));

  async function accept(): Promise<boolean> {
    // The faults on screen may be for earlier input.
    if (omissions.size > 0 || (await GUARDRAILS.check(alone)).faults.length > 0) return false;
    if (!isSettled()) return false;
    if (merged) {
      draft.putRule(merged);
      onDone?.(merged);
    }
    onClose();
    return true;
  }

  return (
    <FormDialog
      size="lg"
      title={isNew ? 'New rule' : titleOf(base ?? rule)}
      description={base && `${whenItFires(base, catalog)}. ${base.meta?.why ?? ''}`}
      submitLabel={isNew ? 'Add to draft' : 'Update draft'}
      form={status}
      onClose={onClose}
    >
      {notice}
      {!base && <PurposeFields {...form} />}
      <Group title="When it fires">
        <MatchFields {...form} {...{ looksAt, setLooksAt }} />
      </Group>
      <Group title="Try it" description="Examples run as you type, and again on every save.">
        <ExampleFields {...form} examples={entry.examples} haveRun={haveRun} />
      </Group>
      <Group title="What happens">
        <ActionFields {...form} />
        {found.size === 0 && !omissions.has('any') && !omissions.has('tool') && (
          <Backtest
            key={JSON.stringify({ ...entry, meta: undefined, message: undefined, examples: undefined })}
            draft={{ guardrails: withRule(content, finished, catalog) }}
            startsAfterMs={rule.action === 'nudge' ? NUDGE_BACKTEST_MS : undefined}
          />
        )}
      </Group>
      <Group title="Where it applies">
        <ScopeField
          scope={rule.scope}
          onChange={(scope) => form.set({ scope })}
          catalog={catalog}
          error={faults.get('scope')}
        />
        <AdvancedFields {...form} newId={isNew ? id : undefined} />
      </Group>
      {unplaced.map(([path, message]) => (
        <Callout key={path} tone="danger">
          {path}: {message}
        </Callout>
      ))}
    </FormDialog>
  );
}

function firstEntry(given: Partial<Rule>, isNew: boolean, { rules }: Guardrails): Rule {
  if (!isNew) return { id: '', ...rules.find(({ id }) => id === given.id), ...given };
  const hasTarget = given.check || given.tool || given.field;
  return {
    id: '',
    action: 'monitor',
    ...(!hasTarget && { tool: 'Bash', match: 'commands' }),
    ...given,
    meta: { added: new Date().toLocaleDateString('sv'), ...given.meta },
  };
}

/** What the editor asks for, beyond what makes a file valid. */
function omissionsOf(rule: ExpandedRule, looksAt: LooksAt, isIdTaken: boolean): Map<string, string> {
  const lacksPattern = !rule.check && !rule.any?.length;
  const tests: [string, unknown, string][] = [
    ['meta.title', !rule.id && !rule.meta?.title?.trim(), 'Give the rule a name'],
    ['meta.why', !rule.meta?.why?.trim(), 'Say why the rule exists'],
    ['id', isIdTaken, 'Another rule has this id'],
    ['tool', lacksPattern && looksAt === 'tool' && !rule.tool, 'Name the tool'],
    [
      'field',
      looksAt === 'tool' && !lacksPattern && !rule.field && /^mcp_/.test(rule.tool ?? ''),
      'Name the argument that the patterns are for',
    ],
    ['any', lacksPattern && looksAt !== 'tool', 'Say what the rule should fire on'],
    ['message', nudgeLength(rule) >= NUDGE_LIMIT, `Keep a nudge under ${NUDGE_LIMIT} characters`],
  ];
  return new Map(tests.flatMap(([path, fails, message]) => (fails ? [[path, message]] : [])));
}

/** An imported rule can be at fault in a field that the form does not show for it. */
function hasField(path: string, looksAt: LooksAt): boolean {
  if (/^(tool|field)$/.test(path)) return looksAt === 'tool';
  if (/^any\b/.test(path)) return looksAt !== 'check';
  return /^(id|message|severity|subagent|scope|check|unless|examples|meta\.(title|why))\b/.test(path);
}

function PurposeFields({ rule: { meta }, set, faults }: RuleForm): ReactNode {
  return (
    <>
      <Field label="Name" error={faults.get('meta.title')}>
        <Input
          placeholder="Publishing from a session"
          value={meta?.title ?? ''}
          onChange={({ target }) => set({ meta: { ...meta, title: target.value || undefined } })}
        />
      </Field>
      <Field label="Why it exists" error={faults.get('meta.why')}>
        <Textarea
          rows={2}
          placeholder="A published version cannot be replaced."
          value={meta?.why ?? ''}
          onChange={({ target }) => set({ meta: { ...meta, why: target.value } })}
        />
      </Field>
    </>
  );
}

function Group({
  title,
  description,
  children,
}: {
  title: string;
  description?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="flex flex-col gap-4 border-t pt-4 first:border-t-0 first:pt-0">
      <div>
        <h3 className="font-semibold text-[0.875rem]">{title}</h3>
        {description && <p className="text-muted text-xs">{description}</p>}
      </div>
      {children}
    </div>
  );
}
