import * as z from 'zod';
import type { KeyOwner } from '../../protocol/models';
import { lineSchema, replacesSchema } from '../http/schemas';
import { replacedValueSchema, type StoredName } from '../vault/schemas';

export const gitTokenSchema = z.object({
  /** A host name, or any address on the server. */
  server: z
    .string()
    .trim()
    .max(1000)
    .transform((server) => (server.includes('://') || server.includes('@') ? server : `https://${server}`)),
  token: z
    .string()
    .trim()
    .min(1, 'Required')
    .max(4000)
    .regex(/^[!-~]*$/, 'Must be the token alone, with no spaces'),
  replaces: replacedValueSchema,
});
export type NewGitToken = z.infer<typeof gitTokenSchema>;

const withoutBrackets = (text: z.ZodString): z.ZodString => text.regex(/^[^<>]*$/, 'Git does not allow < or > here');

export const gitAuthorSchema = z.object({
  name: withoutBrackets(lineSchema(100)),
  email: withoutBrackets(lineSchema(200)),
  replaces: replacesSchema('name', 'email'),
});
export type GitAuthorChange = z.infer<typeof gitAuthorSchema>;
export type GitAuthor = Omit<GitAuthorChange, 'replaces'>;

export const signInSchema = z.object({ agent: z.string().max(100) });
export const signInQuerySchema = z.object({ projectId: z.uuid().optional() });

export interface GitView {
  author: GitAuthor;
  /** Each is named by its server's origin. */
  tokens: StoredName[];
}

export interface AgentSignIn {
  id: string;
  name: string;
  installed: boolean;
  signedIn: boolean;
  /** Whose model key a session would use. Null if it would use none. */
  keyOwner: KeyOwner | null;
  /** What may be stored for this CLI. */
  variables: { name: string; label: string; signsIn: boolean }[];
}
