import { Plus, X } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { sentenceCase } from '@/common/policy/labels';
import { Button, IconButton } from '@/components/ui/button';

/** What ties a row's control to its name and its fault. */
export interface RowControl {
  'aria-label': string;
  'aria-invalid'?: boolean;
  'aria-describedby'?: string;
  autoFocus: boolean;
}

export interface ListFieldProps {
  label: string;
  hint?: ReactNode;
  /** What one row is called, such as "pattern". */
  noun: string;
  values: string[] | undefined;
  onChange(values: string[]): void;
  /** By the position in `values`, or by '' for the whole list. */
  faultAt(position: string): string | undefined;
  /** Starts with a blank row, and keeps one. */
  required?: boolean;
}

interface RowsProps extends ListFieldProps {
  children(value: string, onChange: (value: string) => void, control: RowControl): ReactNode;
}

/** A list of texts. Blank rows stay on screen, and out of `values`. */
export function ListField({
  label,
  hint,
  noun,
  values = [],
  onChange,
  faultAt,
  required,
  children,
}: RowsProps): ReactNode {
  const id = useId();
  const [rows, setRows] = useState(() =>
    (required && values.length === 0 ? [''] : values).map((value, key) => ({ key, value, isNew: false })),
  );
  const filled = rows.filter(({ value }) => value !== '');

  function update(next: typeof rows): void {
    setRows(next);
    onChange(next.map(({ value }) => value).filter(Boolean));
  }

  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1.5 font-medium">{label}</legend>
      {rows.map((row, index) => {
        const name = `${sentenceCase(noun)} ${index + 1}`;
        const fault = faultAt(String(filled.indexOf(row))) ?? (index === 0 ? faultAt('') : undefined);
        const control = {
          'aria-label': name,
          autoFocus: row.isNew,
          ...(fault && { 'aria-invalid': true, 'aria-describedby': `${id}-${row.key}` }),
        };
        return (
          <div key={row.key} className="space-y-1">
            <div className="flex items-start gap-1">
              {children(row.value, (value) => update(rows.with(index, { ...row, value })), control)}
              {(!required || rows.length > 1) && (
                <IconButton
                  icon={X}
                  label={`Remove ${noun} ${index + 1}`}
                  onClick={() => update(rows.toSpliced(index, 1))}
                />
              )}
            </div>
            {fault && (
              <p id={`${id}-${row.key}`} role="alert" className="wrap-anywhere text-danger text-xs">
                {fault}
              </p>
            )}
          </div>
        );
      })}
      {hint && <p className="text-muted text-xs">{hint}</p>}
      <Button
        size="sm"
        icon={Plus}
        className="self-start"
        onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, value: '', isNew: true }])}
      >
        Add {noun}
      </Button>
    </fieldset>
  );
}
