import * as z from 'zod';

export type { ErrorCode, FieldFault } from '../../errors';

export interface Page<Item> {
  items: Item[];
  /** Pass it as `cursor` to get the next page. */
  next: string | null;
}

export const pageQuerySchema = z.object({
  cursor: z.string().max(200).optional(),
  limit: z.coerce.number().int().min(1).max(500).default(50),
});

/** For lists whose cursor is a row's number. */
export const numberedPageQuerySchema = pageQuerySchema.extend({ cursor: z.coerce.number().int().min(0).optional() });

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
  date: 'a date, such as 2026-03-01 or 2026-03-01T09:30:00Z',
};

/** Pass it to `safeParse`. Zod's own words for a missing or mistyped field are not for people. */
export const PLAIN_WORDS: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.code !== 'invalid_type') return undefined;
    return issue.input === undefined ? 'Required' : `Must be ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  },
};

/** One line of text that a person typed, such as a name. */
export function lineSchema(max: number): z.ZodString {
  return z
    .string()
    .trim()
    .min(1, 'Required')
    .max(max, `At most ${max} characters`)
    .regex(/^[^\p{Cc}\p{Cs}]*$/u, 'Must be one line of plain text');
}

/** What the caller last read of the fields that they are saving. See `refuseIfStale`. */
export function replacesSchema<Name extends string>(
  ...names: [Name, ...Name[]]
): z.ZodOptional<z.ZodRecord<z.ZodEnum<{ [Key in Name]: Key }>, z.ZodString>> {
  return z.record(z.enum(names), z.string()).optional();
}

export function textSchema(maxKb: number): z.ZodString {
  return z
    .string()
    .refine((text) => new TextEncoder().encode(text).length <= maxKb * 1000, `At most ${maxKb} kB`)
    .refine((text) => !text.includes('\0') && text.isWellFormed(), 'Must be text');
}
