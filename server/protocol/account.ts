import * as z from 'zod';

export const accountSchema = z.object({ name: z.string(), uid: z.number(), home: z.string() });
export type Account = z.infer<typeof accountSchema>;

/** A session's checkout, relative to the account's home. */
export const folderSchema = z.string().regex(/^work\/[\w-]+$/);
