import { type Coverage, gapIn } from '@/guard/checkpoints/coverage';
import { undoCommand } from '@/guard/checkpoints/messages';
import { verdictOf } from '@/guard/engine';
import type { Hit, Verdict } from '@/guard/types';
import type { ReportOf } from '../protocol/reports';
import { OPERATION_SCHEMAS } from '../protocol/supervisor';

/** More than anyone can review. */
export const MAX_REVIEWED_BYTES = 1024 * 1024;

/** What became of saving the checkout before a call. */
export type Saved = ({ id: string } & Coverage) | { failure: string };

/** All that the decision needs to know besides the verdict. */
export interface CallState {
  dryRun: boolean;
  /** A person has approved this exact call for the rest of the run. */
  approvedEarlier: boolean;
  /** An owner has let this exact call through a deny. */
  allowedByOwner: boolean;
  payloadBytes: number;
  /** Absent before it is saved, and for a tool that only reads. */
  checkpoint?: Saved;
}

/** What a person is asked to approve. */
export type RequestKind =
  | { kind: 'call'; rememberable: boolean }
  /** The supervisor installs these in place of running the call. */
  | { kind: 'install'; packages: string[] }
  /** The CLI's own permission dialog. */
  | { kind: 'cli_prompt' };

export type Decision = {
  /** What the rules found, for the record. An ask that a checkpoint covers is a nudge here. */
  verdict: Verdict;
  /** What is left of that after waivers. The agent is answered by it. */
  enforced: Verdict;
  waived?: ReportOf<'call'>['waived'];
} & (
  | { step: 'run' }
  /** With a `reason` where it is not a rule that refuses. */
  | { step: 'refuse'; reason?: string }
  | { step: 'ask'; request: RequestKind }
);

/** Whether a call runs. Nothing lifts a block, and an approval never lifts a deny. */
export function decide(found: Verdict, state: CallState): Decision {
  if (state.dryRun) return { step: 'run', verdict: found, enforced: verdictOf([], []), waived: 'dry_run' };
  const isAllowed = found.decision === 'deny' && state.allowedByOwner;
  if (found.decision === 'block' || (found.decision === 'deny' && !isAllowed))
    return { step: 'refuse', verdict: found, enforced: found };

  const verdict = verdictOf(
    found.hits.map((hit) => inLightOf(state.checkpoint, hit)),
    found.errors,
  );
  const enforced = without(verdict, 'deny');
  const waived = isAllowed ? 'allowed_by_owner' : undefined;
  const asks = asksOf(enforced);
  if (asks.length === 0) return { step: 'run', verdict, enforced, waived };
  if (state.approvedEarlier && isRememberable(asks))
    return { step: 'run', verdict, enforced: without(enforced, 'ask'), waived: waived ?? 'approved_earlier' };
  return { verdict, enforced, waived, ...requestFor(asks, state) };
}

export function asksOf({ hits }: Verdict): Hit[] {
  return hits.filter((hit) => hit.action === 'ask');
}

/** An ask about a loss becomes a nudge if the checkpoint holds it all. If not, it says why. */
function inLightOf(checkpoint: Saved | undefined, hit: Hit): Hit {
  const { action, findings } = hit;
  if (!checkpoint || action !== 'ask' || findings.length === 0 || !findings.every(({ loses }) => loses)) return hit;
  const stillAsks = (detail: string): Hit => ({ ...hit, findings: [...findings, { subject: '', detail }] });
  if ('failure' in checkpoint) return stillAsks(`No checkpoint could be saved: ${checkpoint.failure}`);
  const gap = gapIn(
    checkpoint,
    findings.flatMap(({ loses = [] }) => loses),
  );
  if (gap) return stillAsks(gap);
  const message = `This call discarded work, so a checkpoint was saved first. If that was a mistake, \`${undoCommand(checkpoint.id)}\` brings it all back. Add \`-- PATH…\` for only some files.`;
  return { ...hit, action: 'nudge', message, alwaysTold: true };
}

function requestFor(
  asks: Hit[],
  { payloadBytes }: CallState,
): { step: 'ask'; request: RequestKind } | { step: 'refuse'; reason: string } {
  const changes = asks.flatMap(({ ruleId, findings }) =>
    findings.flatMap(({ systemChange }) => (systemChange ? [{ ruleId, ...systemChange }] : [])),
  );
  const packages = [...new Set(changes.flatMap((change) => change.aptPackages ?? []))];
  // An account has no sudo, so the only change to the machine worth asking for is one that the supervisor can make.
  const canInstall =
    changes.every((change) => change.aptPackages) &&
    OPERATION_SCHEMAS.installPackages.safeParse({ names: packages }).success;
  if (changes.length > 0 && !canInstall) {
    const reason = `agent-guard refused this call (${changes[0]?.ruleId}): this account cannot change the system, even with approval. For Debian packages, run \`sudo apt-get install -y NAME…\` with no other option, and an owner will be asked. Otherwise install into the project or your home.`;
    return { step: 'refuse', reason };
  }
  if (payloadBytes > MAX_REVIEWED_BYTES) {
    const reason = 'agent-guard: this call needs approval, but at over 1 MB nobody can review it. Split it.';
    return { step: 'refuse', reason };
  }
  if (canInstall) return { step: 'ask', request: { kind: 'install', packages } };
  return { step: 'ask', request: { kind: 'call', rememberable: isRememberable(asks) } };
}

function isRememberable(asks: Hit[]): boolean {
  return asks.every(({ findings }) => findings.every((finding) => !finding.situational && !finding.systemChange));
}

function without({ hits, errors }: Verdict, action: Hit['action']): Verdict {
  return verdictOf(
    hits.filter((hit) => hit.action !== action),
    errors,
  );
}
