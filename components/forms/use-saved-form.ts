import { type QueryKey, useQueryClient } from '@tanstack/react-query';
import { useEffect, useRef } from 'react';
import type { DefaultValues, Path, PathValue } from 'react-hook-form';
import { isConflict } from '@/components/api/client';
import { toast } from '@/components/ui/toast';
import { type FormModel, useForm } from './use-form';

interface SavedFormOptions<Values> {
  /** What is stored now, as the query `queryKey` has it. */
  saved: Values;
  queryKey: QueryKey;
  send(input: Values & { replaces: Values }): Promise<unknown>;
  announcement: string;
}

/**
 * A form for text that is already stored, and that another person or tab may change while it is open. A field that has
 * not been edited follows such a change. For one that has, the server refuses the first save, and says what it holds.
 */
export function useSavedForm<Values extends Record<string, string>>({
  saved,
  queryKey,
  send,
  announcement,
}: SavedFormOptions<Values>): FormModel<Values> {
  const client = useQueryClient();
  /** For each field, the stored value that the person has seen. */
  const seen = useRef(saved);
  const form = useForm<Values, unknown>({
    defaultValues: saved as DefaultValues<Values>,
    send: (values) => send({ ...values, replaces: seen.current }).finally(() => client.invalidateQueries({ queryKey })),
    onSuccess(_, values) {
      seen.current = values;
      toast.success(announcement);
    },
  });

  const { error } = form.request;
  const lastError = useRef(error);
  useEffect(() => {
    const wasJustTold = error !== lastError.current && isConflict(error);
    lastError.current = error;
    for (const name of Object.keys(saved) as Path<Values>[]) {
      if (seen.current[name] === saved[name]) continue;
      const isEdited = form.getValues(name) !== seen.current[name];
      if (!isEdited) form.setValue(name, saved[name] as PathValue<Values, Path<Values>>);
      if (!isEdited || wasJustTold) seen.current = { ...seen.current, [name]: saved[name] };
    }
  });
  return form;
}
