import { type ComponentProps, type ReactNode, useState } from 'react';
import { PHRASE_KINDS, type Phrase, toPhrase, toRegex } from '@/common/policy/phrases';
import { Input, Select } from '@/components/ui/input';
import { ListField, type ListFieldProps } from './list-field';

interface PatternProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: string;
  onChange(regex: string): void;
  onCommands: boolean;
}

/** In a Field, the label and the fault belong to the text. */
const NOT_THE_FIELD = {
  id: undefined,
  'aria-labelledby': undefined,
  'aria-describedby': undefined,
  'aria-invalid': undefined,
};

/** Takes plain words or a regex, and gives a regex. */
export function PatternInput({ value, onChange, onCommands, ...props }: PatternProps): ReactNode {
  const [phrase, setPhrase] = useState<Phrase>(() =>
    value ? toPhrase(value, onCommands) : { kind: onCommands ? 'starts' : 'contains', text: '' },
  );

  function update(next: Phrase): void {
    setPhrase(next);
    onChange(toRegex(next, onCommands));
  }

  return (
    <div className="flex min-w-0 flex-1 gap-1.5 max-sm:flex-col">
      <Select
        {...NOT_THE_FIELD}
        aria-label={`How ${props['aria-label']?.toLowerCase() ?? 'it'} is matched`}
        className="shrink-0 sm:w-44"
        value={phrase.kind}
        onChange={({ target }) => update({ ...phrase, kind: target.value as Phrase['kind'] })}
      >
        {Object.entries(PHRASE_KINDS).map(
          ([kind, words]) =>
            (onCommands || kind !== 'words') && (
              <option key={kind} value={kind}>
                {words}
              </option>
            ),
        )}
      </Select>
      <Input mono {...props} value={phrase.text} onChange={({ target }) => update({ ...phrase, text: target.value })} />
    </div>
  );
}

export function PatternList(props: ListFieldProps & Pick<PatternProps, 'onCommands' | 'placeholder'>): ReactNode {
  const { onCommands, placeholder } = props;
  return (
    <ListField {...props}>
      {(value, onChange, control) => <PatternInput {...{ value, onChange, onCommands, placeholder }} {...control} />}
    </ListField>
  );
}
