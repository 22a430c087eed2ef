import type { UseMutationResult } from '@tanstack/react-query';
import {
  type FieldValues,
  type Path,
  type RegisterOptions,
  type UseFormProps,
  type UseFormRegisterReturn,
  type UseFormReturn,
  useForm as useFields,
} from 'react-hook-form';
import { useAction } from '@/components/api/action';
import { ApiError, faultAt } from '@/components/api/client';

export interface FormOptions<Values extends FieldValues, Result> extends UseFormProps<Values> {
  send(values: Values): Promise<Result>;
  onSuccess?(result: Result, values: Values): unknown;
}

/** What `Form` and `FormDialog` need to know of a form. */
export interface FormStatus {
  submit(): void;
  isSending: boolean;
  isDirty: boolean;
  /** A refusal that belongs to no field. */
  error: Error | null;
}

export type FieldBinding = UseFormRegisterReturn & { error?: string };

export interface FormModel<Values extends FieldValues, Result = unknown> extends UseFormReturn<Values>, FormStatus {
  request: UseMutationResult<Result, Error, Values>;
  /** Binds a control to a value, and to the server's fault for it: `<TextField {...form.field('name')} />`. */
  field(name: Path<Values>, options?: RegisterOptions<Values>): FieldBinding;
}

/** Every form is one of these: React Hook Form holds the values, and the server alone judges them. */
export function useForm<Values extends FieldValues, Result>({
  send,
  onSuccess,
  ...options
}: FormOptions<Values, Result>): FormModel<Values, Result> {
  const fields = useFields(options);
  const request = useAction({ mutationFn: send, onSuccess });
  const { error } = request;
  const isShownAtField = error instanceof ApiError && error.fields.some(({ path }) => path in fields.getValues());
  return {
    ...fields,
    request,
    field: (name, options) => ({ ...fields.register(name, options), error: faultAt(error, name) }),
    submit: () => void fields.handleSubmit((values) => request.mutate(values))(),
    isSending: request.isPending,
    isDirty: fields.formState.isDirty,
    error: isShownAtField ? null : error,
  };
}
