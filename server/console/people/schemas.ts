import * as z from 'zod';
import { ROLES } from '../access/permissions';
import { lineSchema } from '../http/schemas';

const emailSchema = z.string('Required').trim().toLowerCase().max(254).pipe(z.email('Must be an e-mail address'));

export const joinSchema = z.object({
  token: z.string('Required').max(200),
  name: lineSchema(80),
  email: emailSchema,
  password: z.string('Required').min(8, 'At least 8 characters').max(128, 'At most 128 characters'),
});
export type JoinInput = z.infer<typeof joinSchema>;

export const signInSchema = z.object({ email: emailSchema, password: z.string('Required').max(128) });

export const inviteSchema = z.object({ role: z.enum(ROLES) });
