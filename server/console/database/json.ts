// JSON columns are parsed as they are read. Rows outlive the version that wrote them, so a new field must be optional.
import * as z from 'zod';
import type { Prisma } from '@/prisma/client/client';

/** For a text column that holds JSON. */
export function jsonText<Value>(schema: z.ZodType<Value>): z.ZodType<Value, string> {
  return z.codec(z.string(), schema, {
    decode: (text) => JSON.parse(text),
    encode: (value) => JSON.stringify(value),
  });
}

/** Prisma's type has no room for a call's input, whose values are `unknown`, though they came as JSON. */
export function toJson(value: object): Prisma.InputJsonObject {
  return value as Prisma.InputJsonObject;
}

/** What a list shows in place of a row that does not parse, so that the other rows can still be read. */
export function describeDamage(what: string, { issues: [issue] }: z.ZodError): string {
  return `A stored ${what} cannot be read (${issue?.path.join('.')}: ${issue?.message}).`;
}
