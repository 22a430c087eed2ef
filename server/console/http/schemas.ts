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

/** One line of text that a person typed, such as a name. */
export function lineSchema(max: number): z.ZodString {
  return z
    .string('Required')
    .trim()
    .min(1, 'Required')
    .max(max, `At most ${max} characters`)
    .regex(/^\P{Cc}*$/u, 'Must be one line of plain text');
}

export function textSchema(maxKb: number): z.ZodString {
  return z
    .string('Required')
    .refine((text) => new TextEncoder().encode(text).length <= maxKb * 1000, `At most ${maxKb} kB`)
    .refine((text) => !text.includes('\0') && text.isWellFormed(), 'Must be text');
}
