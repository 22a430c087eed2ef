import { expect, test } from 'vitest';
import type { Action } from '@/common/actions';
import { verdictOf } from '../engine';
import type { Finding } from '../types';
import { Conversation } from './answers';

const hit = (ruleId: string, action: Action = 'nudge', findings: Finding[] = []) => ({
  ruleId,
  action,
  findings,
  severity: 0,
  message: `Advice ${ruleId}.`,
  decidedBy: 'person' as const,
});
const call = { callId: '1', conversationId: 's' };
const nudges = (...ids: string[]) =>
  verdictOf(
    ids.map((id) => hit(id)),
    [],
  );

test('a monitor says nothing', () => {
  expect(new Conversation('call').answerCall(call, verdictOf([hit('a', 'monitor')], []))).toEqual({
    answer: { kind: 'pass' },
    nudged: [],
  });
});

test('a call carries three nudges at most, and the rest come with the next', () => {
  const conversation = new Conversation('call');
  expect(conversation.answerCall(call, nudges('a', 'b', 'c', 'd')).nudged).toEqual(['a', 'b', 'c']);
  expect(conversation.answerCall(call, nudges('a', 'b', 'c', 'd'))).toEqual({
    answer: { kind: 'pass', nudge: 'agent-guard (d): Advice d.' },
    nudged: ['d'],
  });
});

test('a nudge is not repeated for twenty calls, unless there is no session', () => {
  const given = (ref: { callId: string }) => {
    const conversation = new Conversation('call');
    return Array.from({ length: 44 }, (_, index) => index).filter(
      () => conversation.answerCall(ref, nudges('a')).nudged.length,
    );
  };
  expect(given(call)).toEqual([0, 21, 42]);
  expect(given({ callId: '1' })).toHaveLength(44);
});

test('a nudge waits for the result where the CLI would drop it', () => {
  const conversation = new Conversation('result');
  expect(conversation.answerCall(call, nudges('a'))).toEqual({ answer: { kind: 'pass' }, nudged: [], deferred: ['a'] });
  expect([{ callId: '2' }, call, call].map((ref) => conversation.answerResult(ref).nudged)).toEqual([[], ['a'], []]);
});

test('a held call names every rule that asks, and keeps its nudge for the approval', () => {
  const conversation = new Conversation('call');
  const verdict = verdictOf([hit('n'), hit('a', 'ask'), hit('b', 'ask')], []);
  expect(conversation.answerCall(call, verdict)).toEqual({
    answer: {
      kind: 'ask',
      reason: expect.stringMatching(/^agent-guard .*\(a\): Advice a\.\nagent-guard .*\(b\): Advice b\.$/),
    },
    nudged: [],
  });
  expect(conversation.release(call, verdict).nudged).toEqual(['n']);
});

test('a refusal says what would have happened, without secrets', () => {
  const findings = [{ subject: 'x', detail: 'It would drop postgres://app:hunter22@db/shop.' }];
  expect(new Conversation('call').answerCall(call, verdictOf([hit('a', 'block', findings)], [])).answer).toEqual({
    kind: 'block',
    reason: 'agent-guard blocked this call (a): It would drop postgres://app:[redacted]@db/shop. Advice a.',
  });
});

test("the guard's own failure becomes a warning", () => {
  expect(new Conversation('call').answerCall(call, verdictOf([], [{ ruleId: 'a', message: 'Boom' }])).answer).toEqual({
    kind: 'pass',
    warning: 'agent-guard: Fault in rule a: Boom',
  });
});
