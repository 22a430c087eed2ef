import type { ReactNode } from 'react';
import { toPhrase, toRegex } from '@/common/policy/phrases';
import { TARGETS, type Target, type TargetName, targetOf } from '@/common/policy/targets';
import { Field } from '@/components/ui/field';
import { Input, Select } from '@/components/ui/input';
import type { Rule } from '@/guard/rules/schemas';
import { PatternList } from '../fields/pattern-input';
import { listFaults, type RuleForm } from './form';
import { OptionFields } from './option-fields';

export type LooksAt = TargetName | 'tool' | 'check';

export function looksAtOf(rule: Rule): LooksAt {
  if (rule.check) return 'check';
  return rule.tool && !rule.any?.length && rule.match !== 'commands' ? 'tool' : (targetOf(rule) ?? 'tool');
}

/** When a rule fires. A pack's rule keeps its check. */
export function MatchFields(form: RuleForm & { looksAt: LooksAt; setLooksAt(next: LooksAt): void }): ReactNode {
  const { rule, set, faults, catalog, looksAt, setLooksAt } = form;
  const target: Target | undefined = looksAt === 'tool' || looksAt === 'check' ? undefined : TARGETS[looksAt];
  const onCommands = rule.match === 'commands';

  function lookAt(next: LooksAt): void {
    setLooksAt(next);
    const { tool, field, match }: Partial<Target> = next === 'tool' || next === 'check' ? {} : TARGETS[next];
    const reword = (patterns?: string[]): string[] | undefined =>
      patterns?.map((regex) => toRegex(toPhrase(regex, onCommands), match === 'commands'));
    const isCheck = next === 'check';
    const matcher = { check: isCheck ? catalog.checks[0]?.id : undefined, any: isCheck ? undefined : reword(rule.any) };
    set({ tool, field, match, options: undefined, unless: reword(rule.unless), ...matcher });
  }

  return (
    <>
      {!rule.pack && (
        <Field label="Looks at">
          <Select value={looksAt} onChange={({ target }) => lookAt(target.value as LooksAt)}>
            {Object.entries(TARGETS).map(([name, { label }]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
            <option value="tool">Another tool, such as an MCP server’s</option>
            <option value="check">A built-in check</option>
          </Select>
        </Field>
      )}
      {looksAt === 'tool' && <ToolFields {...form} />}
      {looksAt === 'check' && !rule.pack && (
        <Field label="Check" error={faults.get('check')}>
          <Select value={rule.check} onChange={({ target }) => set({ check: target.value, options: undefined })}>
            {!catalog.checks.some(({ id }) => id === rule.check) && <option>{rule.check}</option>}
            {catalog.checks.map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
          </Select>
        </Field>
      )}
      {looksAt === 'check' ? (
        <OptionFields key={rule.check} {...form} />
      ) : (
        <PatternList
          key={`any ${looksAt}`}
          label={`Fires when ${target?.subject.toLowerCase() ?? 'the argument'}`}
          hint={onCommands ? COMMANDS_HINT : !target && 'With no pattern, it fires on every call of the tool.'}
          noun="pattern"
          required={target !== undefined}
          placeholder={target?.sample}
          onCommands={onCommands}
          values={rule.any}
          onChange={(any) => set({ any })}
          faultAt={listFaults(form, 'any')}
        />
      )}
      <PatternList
        key={`unless ${looksAt}`}
        label={looksAt === 'check' ? 'Unless the command or path' : 'Unless it'}
        noun="exception"
        onCommands={onCommands}
        values={rule.unless}
        onChange={(unless) => set({ unless })}
        faultAt={listFaults(form, 'unless')}
      />
    </>
  );
}

const COMMANDS_HINT =
  'Each command that would really run is tried, even behind sudo, && or sh -c. Quoted text never fires. “Has the words” takes a program, then words in any order.';

function ToolFields({ rule, set, faults }: RuleForm): ReactNode {
  return (
    <div className="grid items-start gap-4 sm:grid-cols-2">
      <Field label="Tool" hint="* stands for any text." error={faults.get('tool')}>
        <Input
          mono
          placeholder="mcp__github__*"
          value={rule.tool ?? ''}
          onChange={({ target }) => set({ tool: target.value || undefined })}
        />
      </Field>
      <Field label="Argument" hint="Its name, or a path such as args.0.name." error={faults.get('field')}>
        <Input
          mono
          placeholder="command"
          value={rule.field ?? ''}
          onChange={({ target }) => set({ field: target.value || undefined, match: undefined })}
        />
      </Field>
    </div>
  );
}
