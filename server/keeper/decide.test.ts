import { expect, test } from 'vitest';
import { verdictOf } from '@/guard/engine';
import type { Finding, Hit } from '@/guard/types';
import { type CallState, decide } from './decide';

const hit = (action: Hit['action'], finding?: Partial<Finding>): Hit => ({
  ...{ ruleId: action, action, severity: 0, message: 'Advice.', decidedBy: 'person' },
  findings: finding ? [{ subject: 'it', detail: 'It loses work.', ...finding }] : [],
});
const loses = (...files: string[]) => hit('ask', { situational: true, loses: files });
const installs = (aptPackages?: string[]) => hit('ask', { systemChange: { aptPackages } });

const leftOut = [
  { path: 'node_modules', reason: 'rebuildable' },
  { path: 'media/film.mp4', reason: 'large_file' },
] as const;
const saved = { checkpoint: { id: 'c0ffee0000', root: '/work', leftOut: [...leftOut] } };

/** The step, then what else the decision says. */
function outcome(hits: Hit[], state: Partial<CallState>) {
  const usual = { dryRun: false, approvedEarlier: false, allowedByOwner: false, payloadBytes: 100 };
  const decision = decide(verdictOf(hits, []), { ...usual, ...state });
  const request = decision.step === 'ask' && Object.values(decision.request).join(' ');
  const reason = decision.step === 'refuse' && decision.reason;
  const told = decision.enforced.hits.map(({ action, message, findings }) =>
    action === 'nudge' ? message : findings[1]?.detail,
  );
  return [decision.step, decision.waived, request, reason, ...told].filter(Boolean).join('; ');
}

test.each<[string, Hit[], Partial<CallState>, string | RegExp]>([
  ['no rule', [], {}, 'run'],
  ['a nudge', [hit('nudge'), hit('monitor')], {}, 'run; Advice.'],
  ['a dry run', [hit('block'), hit('nudge')], { dryRun: true }, 'run; dry_run'],
  ['a block, whatever was waived', [hit('block')], { approvedEarlier: true, allowedByOwner: true }, 'refuse'],
  ['a deny, though approved', [hit('deny')], { approvedEarlier: true }, 'refuse'],
  ['a deny that an owner allowed', [hit('deny')], { allowedByOwner: true }, 'run; allowed_by_owner'],
  [
    'that, with an ask beneath',
    [hit('deny'), hit('ask')],
    { allowedByOwner: true },
    'ask; allowed_by_owner; call true',
  ],
  ['an ask', [hit('ask')], saved, 'ask; call true'],
  ['an ask that was approved', [hit('ask')], { approvedEarlier: true }, 'run; approved_earlier'],
  [
    'an ask that rests on the moment',
    [hit('ask', { situational: true })],
    { approvedEarlier: true },
    'ask; call false',
  ],
  ['an ask too large to read', [hit('ask')], { payloadBytes: 2e6 }, /^refuse; .*over 1 MB/],
  ['an apt install', [installs(['jq']), installs(['jq', 'bc'])], {}, 'ask; install jq,bc'],
  ['another change to the machine', [installs(['jq']), installs()], {}, /^refuse; .*cannot change the system/],
  ['a package name that apt reads as a removal', [installs(['jq-'])], {}, /^refuse/],
  ['a loss before its checkpoint', [loses('/work/a')], {}, 'ask; call false'],
  ['a loss that is held', [loses('/work/a', '/work/node_modules')], saved, /^run; .*`agent-guard undo c0ffee0000`/],
  ['that, beside another ask', [loses('/work/a'), hit('ask')], saved, /^ask; call true; This call discarded/],
  ['that, as a deny', [{ ...loses('/work/a'), action: 'deny' }], saved, 'refuse'],
  [
    'a loss with no checkpoint',
    [loses('/work/a')],
    { checkpoint: { failure: 'The disk is full.' } },
    /^ask.*The disk is full/,
  ],
  ['a loss elsewhere', [loses('/work-2/a')], saved, /^ask.*only the checkout/],
  ['a loss that takes a huge file', [loses('/work/media')], saved, /^ask.*media\/film\.mp4, which is over 100 MB/],
  [
    'a loss inside a folder that is left out',
    [loses('/work/node_modules/.env')],
    saved,
    /^ask.*leave out node_modules/,
  ],
])('%s', (_name, hits, state, expected) => {
  if (typeof expected === 'string') expect(outcome(hits, state)).toBe(expected);
  else expect(outcome(hits, state)).toMatch(expected);
});
