import { createHmac, randomBytes } from 'node:crypto';
import { verdictOf } from '@/guard/engine';
import { sortedJson } from '@/guard/json';
import type { Hit, ToolCall, Verdict } from '@/guard/types';
import type { ReportOf } from '../protocol/reports';

const KEY = randomBytes(32);

/** Names one exact call. Keyed, so that a stored fingerprint gives no way to guess a password in the command. */
export function fingerprintOf({ tool, input, cwd }: ToolCall): string {
  // A model words its description of a command differently each time.
  const what = tool === 'Bash' ? { ...input, description: '' } : input;
  return createHmac('sha256', KEY)
    .update(sortedJson([tool, what, cwd]))
    .digest('hex');
}

/** The exact calls that people have let through for the rest of the run. */
export class Waivers {
  readonly #approved = new Set<string>();
  readonly #allowedDespiteDeny = new Set<string>();

  approve(fingerprint: string): void {
    this.#approved.add(fingerprint);
  }

  allowDespiteDeny(fingerprint: string): void {
    this.#allowedDespiteDeny.add(fingerprint);
  }

  clear(): void {
    this.#approved.clear();
    this.#allowedDespiteDeny.clear();
  }

  /** Nothing lifts a block, and an approval never lifts a deny. */
  apply(call: ToolCall, verdict: Verdict): { enforced: Verdict; waived?: ReportOf<'call'>['waived'] } {
    if (verdict.decision === 'deny' && this.#allowedDespiteDeny.has(fingerprintOf(call))) {
      return { enforced: this.apply(call, without(verdict, 'deny')).enforced, waived: 'allowed_by_owner' };
    }
    if (verdict.decision === 'ask' && isRememberable(asksOf(verdict)) && this.#approved.has(fingerprintOf(call))) {
      return { enforced: without(verdict, 'ask'), waived: 'approved_earlier' };
    }
    return { enforced: verdict };
  }
}

export function asksOf({ hits }: Verdict): Hit[] {
  return hits.filter((hit) => hit.action === 'ask');
}

export function isRememberable(asks: Hit[]): boolean {
  return asks.every(({ findings }) => findings.every((finding) => !finding.situational && !finding.systemChange));
}

function without({ hits, errors }: Verdict, action: Hit['action']): Verdict {
  return verdictOf(
    hits.filter((hit) => hit.action !== action),
    errors,
  );
}
