import type { AgentAdapter, Answer, HookEvent, HookReply } from '../agents/adapter';
import { hashOf } from '../audit/chain';
import { type AuditEntry, appendEntry } from '../audit/log';
import { preview } from '../audit/redact';
import { isReadOnly } from '../checkpoints/read-only-tools';
import { messageOf } from '../errors';
import { describeError, warningFor } from '../hook/answers';
import { sortedJson, tryJson } from '../json';
import type { GuardError, ToolCall, Verdict } from '../types';
import { converse } from './nudge-memory';
import { judgeWith, loadPolicy } from './policy';
import { RESIDENT_TITLE } from './resident';
import type { Settings } from './settings';

/** A call of this tool is always blocked, with a `Probe` as the reason. It lets `doctor` test any wiring. */
export const PROBE_TOOL = 'agent-guard-probe';
export type Probe = Pick<Settings, 'rulesFile' | 'auditLog' | 'dryRun'> & { resident: boolean };

const PREVIEW_LENGTH = 200;
const LABEL_LENGTH = 100;
const MAX_LOGGED_ERRORS = 10;

type CallEvent = Extract<HookEvent, { kind: 'call' }>;

/** The whole standalone hook, for one payload. On its own failure it warns, and lets the call run. */
export async function respond(payload: Buffer, agent: AgentAdapter, settings: Settings): Promise<HookReply> {
  try {
    const event = readPayload(payload.toString(), agent, settings);
    if (event.kind === 'call')
      return agent.reply(event, await withCheckpoint(event, answerCall(event, agent, settings), settings));
    if (event.kind !== 'result' || agent.nudgesOn !== 'result') return agent.reply(event, { kind: 'pass' });
    const { answer } = converse(settings, agent, event.conversationId, (conversation) =>
      conversation.answerResult(event),
    );
    return agent.reply(event, answer);
  } catch (error) {
    const errors: GuardError[] = [{ message: `This call was not checked: ${messageOf(error)}` }];
    const unlogged = record(settings, agent, { decision: 'allow', hits: [], errors });
    return agent.reply({ kind: 'other' }, { kind: 'pass', warning: warningFor([...errors, ...unlogged]) });
  }
}

export function readPayload(text: string, agent: AgentAdapter, { folder }: Settings): HookEvent {
  const json = text.trim();
  if (json === '') throw new Error('the hook payload is empty');
  // The parser's own message would quote the payload, secrets and all.
  const payload = tryJson(json);
  if (payload === undefined) throw new Error('the hook payload is not JSON');
  return agent.readEvent(payload, folder);
}

function answerCall(event: CallEvent, agent: AgentAdapter, settings: Settings): Answer {
  if (event.call.tool === PROBE_TOOL) {
    const { rulesFile, auditLog, dryRun } = settings;
    const probe: Probe = { rulesFile, auditLog, dryRun, resident: process.title === RESIDENT_TITLE };
    return { kind: 'block', reason: JSON.stringify(probe) };
  }
  const verdict = judgeWith(settings, event.call, loadPolicy(settings.rulesFile));
  const unlogged = verdict.hits.length + verdict.errors.length > 0 ? record(settings, agent, verdict, event) : [];
  const errors = [...unlogged, ...verdict.errors];
  const enforced: Verdict = settings.dryRun ? { decision: 'allow', hits: [], errors } : { ...verdict, errors };
  const { answer } = converse(settings, agent, event.conversationId, (conversation) =>
    conversation.answerCall(event, enforced),
  );
  // A refusal has no other place for the warning.
  return 'reason' in answer && unlogged.length > 0
    ? { ...answer, reason: `${answer.reason}\n${warningFor(unlogged)}` }
    : answer;
}

/** A call that may go on to write has the project saved first. If that fails, the person is warned. */
async function withCheckpoint({ call }: CallEvent, answer: Answer, settings: Settings): Promise<Answer> {
  if (!settings.checkpoints || isReadOnly(call) || (answer.kind !== 'pass' && answer.kind !== 'ask')) return answer;
  try {
    // Only now, as it loads SQLite.
    const { saveBeforeCall } = await import('./checkpoints');
    const label = preview(summaryOf(call), LABEL_LENGTH).replace(/\s+/g, ' ');
    await saveBeforeCall(settings, call.cwd, label, process.title === RESIDENT_TITLE);
    return answer;
  } catch (error) {
    const warning = warningFor([{ message: `No checkpoint was saved before this call: ${messageOf(error)}` }]);
    return answer.kind === 'pass'
      ? { ...answer, warning: [answer.warning, warning].filter(Boolean).join('\n') }
      : answer;
  }
}

/** Returns the failure to write, if any. */
function record(settings: Settings, agent: AgentAdapter, verdict: Verdict, event?: CallEvent): GuardError[] {
  const errors = verdict.errors.slice(0, MAX_LOGGED_ERRORS).map((error) => preview(describeError(error), 500));
  try {
    appendEntry(settings.auditLog, {
      time: new Date().toISOString(),
      agent: agent.id,
      session: event?.conversationId?.slice(0, PREVIEW_LENGTH),
      ...(event && describeCall(event.call)),
      decision: verdict.decision,
      dryRun: settings.dryRun || undefined,
      rules: verdict.hits.map(({ ruleId, action }) => ({ id: ruleId, action })),
      errors: errors.length > 0 ? errors : undefined,
    });
    return [];
  } catch (error) {
    return [{ message: `The audit log ${settings.auditLog} could not be written (${messageOf(error)})` }];
  }
}

function summaryOf({ input }: ToolCall): string {
  return [input.command, input.file_path].find((value) => typeof value === 'string') ?? sortedJson(input);
}

function describeCall(call: ToolCall): Pick<AuditEntry, 'tool' | 'cwd' | 'inputHash' | 'preview'> {
  const { tool, cwd, input } = call;
  return {
    tool: tool.slice(0, PREVIEW_LENGTH),
    cwd: preview(cwd, PREVIEW_LENGTH),
    inputHash: hashOf(input),
    preview: preview(summaryOf(call), PREVIEW_LENGTH),
  };
}
