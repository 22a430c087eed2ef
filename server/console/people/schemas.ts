import * as z from 'zod';
import { MAX_PASSWORD, MIN_PASSWORD } from '@/common/limits';
import { ROLES, type Role } from '@/common/permissions';
import { lineSchema, replacesSchema } from '../http/schemas';

const emailSchema = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(z.email('Must be an e-mail address, such as ada@example.com'));
const passwordSchema = z.string().max(MAX_PASSWORD, `At most ${MAX_PASSWORD} characters`);
const newPasswordSchema = passwordSchema.min(MIN_PASSWORD, `At least ${MIN_PASSWORD} characters`);

export const linkSchema = z.object({ token: z.string().max(200) });

export const profileSchema = z.object({ name: lineSchema(80), email: emailSchema });
export type Profile = z.infer<typeof profileSchema>;

export const profileChangeSchema = profileSchema.extend({ replaces: replacesSchema('name', 'email') });
export type ProfileChange = z.infer<typeof profileChangeSchema>;

export const joinSchema = z.object({ ...linkSchema.shape, ...profileSchema.shape, password: newPasswordSchema });
export type JoinInput = z.infer<typeof joinSchema>;

export const signInSchema = z.object({ email: emailSchema, password: passwordSchema });
export type SignInInput = z.infer<typeof signInSchema>;

export const resetSchema = linkSchema.extend({ password: newPasswordSchema });

export const passwordChangeSchema = z.object({ current: passwordSchema, password: newPasswordSchema });
export type PasswordChange = z.infer<typeof passwordChangeSchema>;

export const roleSchema = z.object({ role: z.enum(ROLES, 'Must be owner or member') });

export const inviteSchema = roleSchema.extend({ note: lineSchema(80).optional() });
export type InviteInput = z.infer<typeof inviteSchema>;

export const newTokenSchema = z.object({ name: lineSchema(80) });

export interface PersonView extends Profile {
  id: string;
  role: Role;
  joinedAt: string;
}

export interface InviteView {
  id: string;
  role: Role;
  /** Whom it is meant for. */
  note: string | null;
  invitedBy: string;
  expiresAt: string;
}

/** A link that works once. It is shown when it is made, and cannot be read again. */
export interface OneTimeLink {
  token: string;
  link: string;
  expiresAt: string;
}

export interface TokenView {
  id: string;
  name: string;
  createdAt: string;
  lastUsedAt: string | null;
}
