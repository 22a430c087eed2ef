import * as z from 'zod';

export const sandboxSettingsSchema = z.strictObject({ required: z.boolean() });

export interface SandboxSettings {
  /** Whether new sessions get one. */
  available: boolean;
  /** Why they do not. Only owners are told. */
  fault: string | null;
  required: boolean;
}
