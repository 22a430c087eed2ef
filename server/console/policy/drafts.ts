// What the editor asks about a draft. Nothing here is stored.
import { parseRulesJson, RulesFileError } from '@/guard/rules/parse';
import type { Fault } from '@/guard/rules/schemas';
import { Refusal } from '../../errors';
import { authorize } from '../access/authorize';
import type { Context } from '../app';
import { effectiveRules } from './effective';
import { currentPolicy } from './revisions';
import { type ImportView, PARTS, type Part, type Policy, type Trial, type TrialView } from './schemas';
import { faultsIn, parsePart, refuseFaults } from './validate';
import { inWorker } from './worker';

/** What would keep it from being saved. */
export async function checkDraft({ app, actor }: Context, part: Part, input: unknown): Promise<{ faults: Fault[] }> {
  authorize(actor, 'policy.save');
  try {
    return { faults: await faultsIn(app.db, part, parsePart(part, input)) };
  } catch (error) {
    if (error instanceof Refusal && error.fields.length > 0) return { faults: error.fields };
    throw error;
  }
}

/** A file of the wrong shape is refused. Other faults come with it, to be put right in the editor. */
export async function readRulesFile({ app, actor }: Context, text: string): Promise<ImportView> {
  authorize(actor, 'policy.save');
  try {
    const file = parsePart('guardrails', parseRulesJson(text));
    const faults = await faultsIn(app.db, 'guardrails', file);
    // The editor could not show these: it keeps one rule for each id, and knows only the packs that exist.
    refuseFaults(faults.filter(({ path }) => /^extends|^rules\.\d+\.id$/.test(path)));
    return { file, faults };
  } catch (error) {
    throw error instanceof RulesFileError ? new Refusal('invalid', error.message) : error;
  }
}

/** Judges a call in an imagined workspace, and runs nothing. Members may try what is saved. */
export async function tryCall({ app, actor }: Context, trial: Trial): Promise<TrialView> {
  const { call, personId = null, projectId = null } = trial;
  if (PARTS.some((part) => trial[part])) authorize(actor, 'policy.save');
  const policy = withDraft(await currentPolicy(app.db), trial);
  const rules = effectiveRules(policy, personId || projectId ? { personId, projectId } : undefined);
  return inWorker('judge', { rules, call });
}

/** A part that the draft leaves out stands as it is saved. */
export function withDraft(saved: Policy, { guardrails, approvals, network }: Partial<Record<Part, unknown>>): Policy {
  return {
    guardrails: guardrails ? parsePart('guardrails', guardrails) : saved.guardrails,
    approvals: approvals ? parsePart('approvals', approvals) : saved.approvals,
    network: network ? parsePart('network', network) : saved.network,
  };
}
