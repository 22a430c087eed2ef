import { FolderGit2, User, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { DECIDERS, type Decider } from '@/common/actions';
import { DECIDER_WORDS, idsOf, nameOf } from '@/common/policy/labels';
import { Field } from '@/components/ui/field';
import { Select } from '@/components/ui/input';
import type { Scope } from '@/guard/rules/schemas';
import type { Catalog } from '@/server/console/policy/schemas';

type Audience = NonNullable<Scope['only']>;

const KINDS = [
  { kind: 'projects', label: 'Projects', icon: FolderGit2 },
  { kind: 'people', label: 'People', icon: User },
] as const;

interface ScopeProps {
  scope: Scope | undefined;
  onChange(scope: Scope): void;
  catalog: Catalog;
  error?: string;
  disabled?: boolean;
}

export function ScopeField({ scope = {}, onChange, error, ...props }: ScopeProps): ReactNode {
  function set(side: keyof Scope, audience: Audience): void {
    onChange({ ...scope, [side]: idsOf(audience).length > 0 ? audience : undefined });
  }

  return (
    <div className="grid items-start gap-4 sm:grid-cols-2">
      <Field label="Applies to" error={error}>
        <AudiencePicker
          {...props}
          none="Everyone, in every project"
          value={scope.only}
          onChange={(it) => set('only', it)}
        />
      </Field>
      <Field label="Exempt">
        <AudiencePicker {...props} none="Nobody" value={scope.except} onChange={(it) => set('except', it)} />
      </Field>
    </div>
  );
}

interface PickerProps extends Pick<ScopeProps, 'catalog' | 'disabled'> {
  /** What an empty choice means. */
  none: string;
  value?: Audience;
  onChange(audience: Audience): void;
}

function AudiencePicker({ none, value = {}, onChange, catalog, disabled }: PickerProps): ReactNode {
  const chosen = idsOf(value);
  const offered = { projects: catalog.projects, people: catalog.people.filter(({ removed }) => !removed) };

  function set(kind: keyof Audience, ids: string[]): void {
    onChange({ ...value, [kind]: ids.length > 0 ? ids : undefined });
  }

  function add(id: string): void {
    const kind = catalog.projects.some((project) => project.id === id) ? 'projects' : 'people';
    set(kind, [...(value[kind] ?? []), id]);
  }

  return (
    <>
      <Select value="" disabled={disabled} onChange={({ target }) => add(target.value)}>
        <option value="">{chosen.length === 0 ? none : disabled ? 'These' : 'Add a project or person…'}</option>
        {KINDS.map(({ kind, label }) => (
          <optgroup key={kind} label={label}>
            {offered[kind]
              .filter(({ id }) => !chosen.includes(id))
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </optgroup>
        ))}
      </Select>
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {KINDS.flatMap(({ kind, icon: Icon }) =>
          (value[kind] ?? []).map((id, index, ids) => (
            <button
              key={id}
              type="button"
              disabled={disabled}
              aria-label={`Remove ${nameOf(id, catalog)}`}
              onClick={() => set(kind, ids.toSpliced(index, 1))}
              className="flex h-8 max-w-full items-center gap-1.5 rounded-md border bg-subtle px-2 text-xs md:h-6 [&_svg]:size-3"
            >
              <Icon className="text-muted" />
              <span className="truncate">{nameOf(id, catalog)}</span>
              {!disabled && <X className="text-muted" />}
            </button>
          )),
        )}
      </div>
    </>
  );
}

interface DeciderProps<Value> {
  value: Value;
  onChange(decider: Value): void;
  /** Names the choice of giving none. */
  inherited?: string;
  disabled?: boolean;
}

export function DeciderField<Value extends Decider | undefined>(props: DeciderProps<Value>): ReactNode {
  const { value, onChange, inherited, disabled } = props;
  return (
    <Field label="Who decides" hint="Owners can always decide.">
      <Select
        value={value ?? (inherited ? '' : 'person')}
        disabled={disabled}
        onChange={({ target }) => onChange((target.value || undefined) as Value)}
      >
        {inherited && <option value="">{inherited}</option>}
        {DECIDERS.map((decider) => (
          <option key={decider} value={decider}>
            {DECIDER_WORDS[decider]}
          </option>
        ))}
      </Select>
    </Field>
  );
}
