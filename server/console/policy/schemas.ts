import * as z from 'zod';
import { DECIDERS } from '@/common/actions';
import { MAX_WAIT_SECONDS, POLICY_LIMITS } from '@/common/limits';
import type { Network } from '@/guard/network/list';
import { type ExpandedRule, type Fault, type Rule, scopeSchema } from '@/guard/rules/schemas';
import type { Verdict } from '@/guard/types';
import { lineSchema, numberedPageQuerySchema } from '../http/schemas';

export const PARTS = ['guardrails', 'approvals', 'network'] as const;
export type Part = (typeof PARTS)[number];

export interface Guardrails {
  extends: string[];
  rules: Rule[];
}

const decidedBy = z.enum(DECIDERS).default('person');

const approvedToolSchema = z.strictObject({
  /** What people call it. By default, the tool and its pattern. */
  name: lineSchema(80).optional(),
  tool: lineSchema(200),
  /** A regex on each command that would run or, for another tool, on `field`. */
  pattern: z.string().min(1, 'An empty regex would match everything').max(1000).optional(),
  field: lineSchema(200).optional(),
  decidedBy,
  scope: scopeSchema.optional(),
});
export type ApprovedTool = z.infer<typeof approvedToolSchema>;

export const approvalsSchema = z.object({
  installs: z.strictObject({ enabled: z.boolean(), decidedBy, scope: scopeSchema.default({}) }),
  tools: z.array(approvedToolSchema).max(POLICY_LIMITS.tools),
  waitSeconds: z.int().min(1, 'At least a second').max(MAX_WAIT_SECONDS, 'At most 23 hours'),
});
export type Approvals = z.infer<typeof approvalsSchema>;

export interface Policy {
  guardrails: Guardrails;
  approvals: Approvals;
  network: Network;
}

/** The rest of the body is read as a rules file is. */
export const fileSchema = z.looseObject({});
/** `revision` is the one that the change was made on. */
export const saveSchema = z.looseObject({ revision: z.int('Give the revision that you read').min(0) });
export const importSchema = z.object({ text: z.string() });
export const atRevisionSchema = z.object({ revision: z.coerce.number().int().min(0).max(1e9).optional() });
export const historySchema = numberedPageQuerySchema.extend({ part: z.enum(PARTS).optional() });

export const trialSchema = z.object({
  call: z.object({
    tool: lineSchema(200),
    input: z.record(z.string(), z.unknown()),
    subagent: lineSchema(200).optional(),
  }),
  /** A draft, in place of what is saved. */
  guardrails: z.unknown().optional(),
  approvals: z.unknown().optional(),
  network: z.unknown().optional(),
  /** With neither, scopes are ignored. */
  personId: z.string().max(200).optional(),
  projectId: z.string().max(200).optional(),
});
export type Trial = z.infer<typeof trialSchema>;

export interface TrialView extends Verdict {
  /** The commands that would really run. */
  commands: string[];
}

export interface RevisionView {
  revision: number;
  part: Part;
  summary: string;
  author: string;
  savedAt: string;
}

export type Saved<Content> = Content & {
  /** Of the whole policy. */
  revision: number;
  /** This part's last save. Null while it is as installed. */
  saved: RevisionView | null;
};

export interface ImportView {
  file: Guardrails;
  faults: Fault[];
}

/** The part of JSON Schema that checks' options use. */
export interface OptionSchema {
  type?: string;
  title?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: OptionSchema;
  properties?: Record<string, OptionSchema>;
}

export interface PackView {
  name: string;
  title: string;
  description: string;
  rules: ExpandedRule[];
}

export interface CheckView {
  id: string;
  title: string;
  options: Record<string, OptionSchema>;
}

export interface Named {
  id: string;
  name: string;
}

/** What rules can refer to. */
export interface Catalog {
  packs: PackView[];
  checks: CheckView[];
  projects: Named[];
  people: (Named & { removed: boolean })[];
}
