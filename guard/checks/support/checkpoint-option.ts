import * as z from 'zod';
import type { Finding } from '../../types';

/** For a check whose findings say what a call `loses`. */
export const CHECKPOINT_OPTIONS = z.strictObject({
  checkpoint: z
    .boolean()
    .default(true)
    .describe('In a console session, let the call run unasked where its checkpoint holds all that is lost.'),
});

export function withCheckpoint(findings: Finding[], checkpoint: boolean): Finding[] {
  return checkpoint ? findings : findings.map(({ loses: _, ...finding }) => finding);
}
