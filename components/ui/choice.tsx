'use client';

import clsx from 'clsx';
import { RadioGroup as Radio, Switch as Toggle } from 'radix-ui';
import { type ComponentProps, type ReactNode, useId } from 'react';
import { useFieldControl } from './field';

interface ToggleProps {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers only, as in a list row. */
  hideLabel?: boolean;
  checked: boolean;
  onCheckedChange: (checked: boolean) => void;
  disabled?: boolean;
}

function Caption({
  id,
  label,
  hint,
  hideLabel,
}: { id: string } & Pick<ToggleProps, 'label' | 'hint' | 'hideLabel'>): ReactNode {
  return (
    <div className={hideLabel ? 'sr-only' : 'min-w-0'}>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {hint && (
        <p id={`${id}-hint`} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

export function Switch({ label, hint, hideLabel, ...props }: ToggleProps): ReactNode {
  const id = useId();
  return (
    <div className="relative flex items-start justify-between gap-4">
      <Caption {...{ id, label, hint, hideLabel }} />
      <Toggle.Root
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        {...props}
        className="relative h-5 w-8.5 shrink-0 rounded-full bg-muted/60 p-0.5 transition-colors after:absolute after:-inset-2 disabled:opacity-50 aria-checked:bg-accent-solid"
      >
        <Toggle.Thumb className="block size-4 rounded-full bg-on-solid shadow-sm transition-transform data-[state=checked]:translate-x-3.5" />
      </Toggle.Root>
    </div>
  );
}

export function Checkbox({ label, hint, hideLabel, onCheckedChange, ...props }: ToggleProps): ReactNode {
  const id = useId();
  return (
    <div className="relative flex items-start gap-2.5 max-md:py-1">
      <input
        type="checkbox"
        id={id}
        aria-describedby={hint ? `${id}-hint` : undefined}
        onChange={(event) => onCheckedChange(event.target.checked)}
        {...props}
        className="mt-0.5 size-4 shrink-0 accent-accent-solid"
      />
      <Caption {...{ id, label, hint, hideLabel }} />
    </div>
  );
}

export interface Option<Value extends string> {
  value: Value;
  label: ReactNode;
  hint?: ReactNode;
  disabled?: boolean;
}

interface ChoiceProps<Value extends string> {
  /** Names the group when it is not inside a Field. */
  label?: string;
  options: readonly Option<Value>[];
  value: Value | undefined;
  onValueChange: (value: Value) => void;
  disabled?: boolean;
  className?: string;
}

function Group({ label, value, ...props }: ComponentProps<typeof Radio.Root> & { label?: string }): ReactNode {
  return <Radio.Root {...useFieldControl()} aria-label={label} value={value ?? null} {...props} />;
}

/** One of a few options that each need a line of explanation. */
export function RadioGroup<Value extends string>({ options, className, ...props }: ChoiceProps<Value>): ReactNode {
  return (
    <Group {...props} className={clsx('grid gap-2', className)}>
      {options.map(({ value, label, hint, disabled }) => (
        <Radio.Item
          key={value}
          value={value}
          disabled={disabled}
          className="group flex items-start gap-2.5 rounded-md border bg-surface px-3 py-2 text-left disabled:opacity-60 aria-checked:border-accent aria-checked:bg-accent-soft"
        >
          <span className="mt-0.5 size-4 shrink-0 rounded-full border border-muted group-aria-checked:border-5 group-aria-checked:border-accent" />
          <span className="min-w-0">
            <span className="block font-medium">{label}</span>
            {hint && <span className="block text-muted text-xs">{hint}</span>}
          </span>
        </Radio.Item>
      ))}
    </Group>
  );
}

/** One of a few short options, side by side: a filter or a view. */
export function Segmented<Value extends string>({ options, className, ...props }: ChoiceProps<Value>): ReactNode {
  return (
    <Group {...props} className={clsx('flex w-fit max-w-full overflow-x-auto rounded-md bg-subtle p-0.5', className)}>
      {options.map(({ value, label, disabled }) => (
        <Radio.Item
          key={value}
          value={value}
          disabled={disabled}
          className="flex h-9 flex-1 items-center justify-center gap-1.5 whitespace-nowrap rounded-[5px] border border-transparent px-2.5 font-medium text-muted -outline-offset-2 hover:text-fg disabled:opacity-50 aria-checked:border-line-strong aria-checked:bg-surface aria-checked:text-fg md:h-7"
        >
          {label}
        </Radio.Item>
      ))}
    </Group>
  );
}
