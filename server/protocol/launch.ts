import * as z from 'zod';
import { PERMISSION_MODES } from '@/guard/agents/adapter';
import { sandboxSchema } from '../sandbox/description';
import { accountSchema, folderSchema } from './account';
import { budgetStateSchema } from './budgets';
import { limitsSchema } from './limits';
import { modelAccessSchema } from './models';

export const variablesSchema = z.record(z.string().regex(/^[A-Za-z_]\w*$/), z.string());

/** Who commits, and how they reach the project's repository. */
export const gitAccessSchema = z.object({
  author: z.object({ name: z.string(), email: z.string() }),
  /** Set for a remote one only. */
  repository: z.string().optional(),
  token: z.string().optional(),
});
export type GitAccess = z.infer<typeof gitAccessSchema>;

export const storedSecretSchema = z.object({
  text: z.string(),
  /** For a refusal: "the variable NPM_TOKEN". */
  source: z.string(),
  /** Masked, but no reason to refuse work. */
  doubtful: z.boolean().optional(),
});

export const checkoutSchema = z.object({
  projectId: z.uuid(),
  source: z.enum(['empty', 'remote', 'local']),
  git: gitAccessSchema,
  baseBranch: z.string().optional(),
  branch: z.string(),
  /** Once the checkout has been made. */
  baseCommit: z.string().optional(),
  /** What no push may hold. */
  secrets: z.array(storedSecretSchema).optional(),
  /** The project's files, by path. */
  files: z.record(z.string(), z.string()),
  setUpCommand: z.string().optional(),
  /** The folders that its checkpoints leave out. */
  leaveOut: z.array(z.string()).optional(),
  /** The ports of this machine's loopback that appear on the session's. */
  services: z.array(z.number()).optional(),
});
export type Checkout = z.infer<typeof checkoutSchema>;

/** One run of a session, as the console describes it. It travels on pipes, never in arguments. */
export const launchSchema = z.object({
  sessionId: z.uuid(),
  /** With which the keeper proves itself to the console. */
  secret: z.string(),
  agent: z.string(),
  /** The text of guardrails.json. */
  snapshot: z.string(),
  dryRun: z.boolean(),
  permissionMode: z.enum(PERMISSION_MODES),
  model: z.string().optional(),
  prompt: z.string().optional(),
  /** A run for people's shells, with no set-up and no agent. */
  shellOnly: z.boolean().optional(),
  /** The conversation to continue. */
  resume: z.string().optional(),
  /** Relative to the account's home. */
  folder: folderSchema,
  /** Absent for a terminal that only signs in to the CLI. */
  checkout: checkoutSchema.optional(),
  /** Those that the project has set. The machine has defaults for the rest. */
  limits: limitsSchema.partial().optional(),
  /** They apply only after the drop from root. */
  variables: variablesSchema,
  /** Its keys stay in the keeper. `variables` has their stand-ins. */
  models: modelAccessSchema.optional(),
  budgets: budgetStateSchema.optional(),
  /** Redacted from everything that the keeper reports. */
  secrets: z.array(z.string()),
});
export type Launch = z.infer<typeof launchSchema>;

/** What the supervisor writes to a new keeper's standard input. */
export const keeperStartSchema = z.object({
  launch: launchSchema,
  account: accountSchema,
  data: z.string(),
  installId: z.string(),
  namespaces: z.boolean(),
  sandbox: sandboxSchema,
  /** Where the agent's CLI is installed. */
  agentPrefix: z.string().optional(),
  /** What every program of the account starts with. */
  environment: variablesSchema,
  checkpointQuotaMb: z.number(),
});
export type KeeperStart = z.infer<typeof keeperStartSchema>;
