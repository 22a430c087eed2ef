import { useController } from 'react-hook-form';
import { type FormStatus, useForm } from '@/components/forms/use-form';

interface EntryForm<Entry> {
  form: FormStatus;
  entry: Entry;
  set(fields: Partial<Entry>): void;
  wasTried: boolean;
}

/**
 * The form of one rule or tool. Its fields depend on each other, so the entry is one value. When `accept` says no, the
 * form moves to its first fault, which may have scrolled out of view.
 */
export function useEntryForm<Entry extends object>(first: Entry, accept: () => Promise<boolean>): EntryForm<Entry> {
  const form = useForm<{ entry: object }, boolean>({
    defaultValues: { entry: first },
    send: accept,
    onSuccess: (isAccepted) => isAccepted || revealFault(),
  });
  const { field } = useController({ control: form.control, name: 'entry' });
  return {
    form,
    entry: field.value as Entry,
    set: (fields) => field.onChange({ ...form.getValues('entry'), ...fields }),
    wasTried: form.formState.isSubmitted,
  };
}

function revealFault(): void {
  requestAnimationFrame(() => document.querySelector<HTMLElement>('[role=dialog] [aria-invalid=true]')?.focus());
}
