import * as z from 'zod';
import { ACTIONS, type Action, DECIDERS } from '@/common/actions';
import { RULE_LIMITS } from '@/common/limits';

const name = z.string().min(1, 'Cannot be empty').max(200);
const patterns = z
  .array(z.string().min(1, 'An empty regex would match everything').max(RULE_LIMITS.patternLength), {
    error: 'Expected a list of regexes, such as ["^git push"]',
  })
  .max(RULE_LIMITS.listItems);
const examples = z.array(z.string().max(RULE_LIMITS.exampleLength)).max(RULE_LIMITS.listItems);

const audienceSchema = z.strictObject({
  projects: z.array(name).max(1000).optional(),
  people: z.array(name).max(1000).optional(),
});

export const scopeSchema = z.strictObject({ only: audienceSchema.optional(), except: audienceSchema.optional() });
export type Scope = z.infer<typeof scopeSchema>;

/**
 * No field has a default here, since an override must stay as short as it was written.
 * Unknown keys are refused: with `any` mistyped, a rule would fire on every call of its tool.
 */
export const ruleSchema = z.strictObject({
  id: z
    .string('Every rule needs an id')
    .regex(/^[^\s\p{C}]{1,200}$/u, 'An id is 1 to 200 characters with no spaces, such as "no-force-push"'),
  action: z.enum(ACTIONS).optional(),
  message: z.string().max(RULE_LIMITS.messageLength).optional(),
  severity: z.number().optional(),
  enabled: z.boolean().optional(),
  tool: name.optional(),
  field: name.optional(),
  any: patterns.optional(),
  unless: patterns.optional(),
  flags: z.enum(['', 'i'], 'The only flag is "i"').optional(),
  norm: z.boolean().optional(),
  match: z.enum(['text', 'commands']).optional(),
  check: name.optional(),
  options: z.record(z.string(), z.unknown()).optional(),
  subagent: name.optional(),
  decidedBy: z.enum(DECIDERS).optional(),
  scope: scopeSchema.optional(),
  meta: z
    .looseObject({
      title: z.string().max(200).optional(),
      why: z.string().max(RULE_LIMITS.messageLength).optional(),
      added: z.string().max(40).optional(),
    })
    .optional(),
  examples: z.strictObject({ should_fire: examples.optional(), should_not_fire: examples.optional() }).optional(),
  /** Where an expanded rule came from. It changes no verdict. */
  pack: name.optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

/** A rule that stands alone: a pack's with its override merged in, or a file's own. */
export type ExpandedRule = Rule & { action: Action };

/** Other top-level keys are ignored. */
export const rulesFileSchema = z.object({
  extends: z.array(name, 'Expected a list of packs, such as ["recommended"]').max(20).optional(),
  rules: z.array(ruleSchema).max(RULE_LIMITS.rules).default([]),
});
export type RulesFile = z.infer<typeof rulesFileSchema>;

export interface Fault {
  /** Dotted, such as `rules.2.any.0`. Empty for the file as a whole. */
  path: string;
  message: string;
}
