import * as z from 'zod';

const id = z.string().min(1).max(200);

export const callRefSchema = z.object({ sessionId: id, callId: id });
export type CallRef = z.infer<typeof callRefSchema>;

export const hitRefSchema = callRefSchema.extend({ ruleId: id });
export type HitRef = z.infer<typeof hitRefSchema>;

/** `guardrails` is the draft that the exception is for. Without it, the saved rules. */
export const exceptionSchema = hitRefSchema.extend({ guardrails: z.unknown().optional() });
export type ExceptionInput = z.infer<typeof exceptionSchema>;

export const disputeSchema = hitRefSchema.extend({ note: z.string().trim().max(2000).optional() });
export type DisputeInput = z.infer<typeof disputeSchema>;
