import {
  CircleStop,
  Eye,
  FlaskConical,
  Gauge,
  Globe,
  Hand,
  History,
  Lightbulb,
  type LucideIcon,
  MessageSquare,
  PackageCheck,
  Play,
  ShieldAlert,
  ShieldCheck,
  TriangleAlert,
  Undo2,
  Upload,
  Wrench,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Action } from '@/common/actions';
import { CONNECT_TOOL, holdsCommand } from '@/common/policy/names';
import { describeLimitReached } from '@/common/session-limits';
import { CallInput } from '@/components/inbox/call-input';
import { OUTCOMES } from '@/components/inbox/outcomes';
import { RuleHit } from '@/components/inbox/rule-hit';
import { EventActions } from '@/components/mistakes/buttons';
import { CallChanges, ChangeSummary } from '@/components/rewind/call-changes';
import { describeRestored } from '@/components/rewind/restore-button';
import { RewindButton } from '@/components/rewind/rewind-button';
import { RestoreDetails, SavedCheckpoint } from '@/components/rewind/saved-checkpoint';
import { Facts } from '@/components/ui/card';
import { Command, Untrusted } from '@/components/ui/code';
import { formatDuration } from '@/components/ui/time';
import type { Tone } from '@/components/ui/tone';
import type { EventOf, EventType, RuleEvent, SessionEvent, SessionView } from '@/server/console/sessions/schemas';
import { rulesName } from '../status';
import type { Row, VerdictEvent } from './rows';

export interface Look {
  icon: LucideIcon;
  tone?: Tone;
  label: string;
  /** The row's one line. */
  text?: string;
  mono?: boolean;
  aside?: ReactNode;
  /** What a call changed. */
  changes?: ReactNode;
  /** Shown when the row is opened. */
  details?: ReactNode;
}

const WOULD_HAVE: Record<Action, string> = {
  monitor: 'Would have logged',
  nudge: 'Would have nudged',
  ask: 'Would have asked',
  deny: 'Would have denied',
  block: 'Would have blocked',
};
const UNCHECKED = { no_verdict: 'Ran unchecked', despite_refusal: 'Ran despite the refusal' };
const WAIVERS = {
  dry_run: 'This is a dry run',
  allowed_by_owner: 'An owner allowed this call',
  approved_earlier: 'It was approved for the session',
};

const LOOKS: { [Type in EventType]: (event: EventOf<Type>, session: SessionView) => Look } = {
  session_started: ({ resumed, by, revision }) => ({
    icon: Play,
    label: resumed ? 'Resumed' : 'Started',
    text: `By ${by}, with ${rulesName(revision)}`,
  }),
  session_ended: ({ state, reason }) => ({
    icon: CircleStop,
    tone: state === 'stopped' ? 'neutral' : 'danger',
    label: { stopped: 'Stopped', failed: 'Failed', interrupted: 'Interrupted' }[state],
    ...prose(reason),
  }),
  prompt: ({ text, checkpoint }, session) => ({
    icon: MessageSquare,
    tone: 'accent',
    label: 'Prompt',
    ...prose(text, checkpoint && <RewindButton session={session} checkpoint={checkpoint} />),
  }),
  tool_call: (call, session) => ({
    icon: call.tool === CONNECT_TOOL ? Globe : Wrench,
    label: call.tool,
    text: call.summary,
    mono: true,
    aside: outcomeOf(call, session),
    changes: call.changes && <ChangeSummary changes={call.changes} />,
    details: (
      <>
        <CallInput call={call} />
        {call.error && <Command className="border-danger-line">{call.error}</Command>}
        <Facts
          facts={{
            Folder: <Untrusted>{call.cwd}</Untrusted>,
            'Sub-agent': call.subagent && <Untrusted>{call.subagent}</Untrusted>,
            Rules: call.ruleIds.join(', '),
            'Ran because': call.waived && WAIVERS[call.waived],
          }}
        />
        <CallChanges call={call} session={session} />
      </>
    ),
  }),
  guardrail_blocked: (event) => ({
    icon: ShieldAlert,
    tone: 'guard',
    label: event.action === 'deny' ? 'Denied' : 'Blocked',
    ...ruleParts(event),
  }),
  guardrail_nudged: (event) => ({
    icon: Lightbulb,
    tone: 'accent',
    label: event.delivered === false ? 'Nudge, not repeated' : 'Nudged',
    ...ruleParts(event),
  }),
  guardrail_monitored: (event) => ({ icon: Eye, label: 'Monitored', ...ruleParts(event) }),
  guardrail_dry_run: (event) => ({
    icon: FlaskConical,
    tone: 'guard',
    label: WOULD_HAVE[event.action],
    ...ruleParts(event),
  }),
  approval_requested: ({ summary, hits }) => ({
    icon: Hand,
    tone: 'guard',
    label: 'Asked for approval',
    aside: hits.map((hit) => hit.ruleId).join(', '),
    ...command(
      summary,
      hits.map((hit) => <RuleHit key={hit.ruleId} hit={hit} />),
    ),
  }),
  approval_closed: ({ summary, outcome, by, note, remember }) => ({
    ...OUTCOMES[outcome],
    aside: by && `by ${by}${remember ? ', for the session' : ''}`,
    ...command(summary, <Facts facts={{ Note: note && <Untrusted>{note}</Untrusted> }} />),
  }),
  deny_allowed: ({ summary, ruleId, by }) => ({
    icon: ShieldCheck,
    tone: 'success',
    label: 'Allowed',
    aside: `by ${by}, despite ${ruleId}`,
    ...command(summary),
  }),
  project_set_up: ({ log, error, durationMs }) => ({
    icon: PackageCheck,
    tone: error ? 'danger' : 'neutral',
    label: error ? 'Set-up failed' : 'Set up',
    text: error ?? 'The project’s set-up command finished',
    aside: formatDuration(durationMs),
    details: <Command>{log.trimEnd() || 'It printed nothing.'}</Command>,
  }),
  checkpoint_saved: (event, session) => ({
    icon: History,
    tone: 'success',
    label: 'Checkpoint saved',
    text: `Before: ${event.summary}`,
    aside: <span className="font-mono">{event.checkpoint.slice(0, 10)}</span>,
    details: <SavedCheckpoint event={event} session={session} />,
  }),
  checkpoint_restored: (event, session) => {
    const { checkpoint, until, fileCount, git = false, by } = event;
    return {
      icon: Undo2,
      tone: 'success',
      label: until ? 'Call undone' : 'Restored',
      text: fileCount === undefined ? `Checkpoint ${checkpoint.slice(0, 10)}` : describeRestored({ fileCount, git }),
      aside: `by ${by}`,
      details: <RestoreDetails event={event} session={session} />,
    };
  },
  branch_pushed: ({ branch, commit, by }) => ({
    icon: Upload,
    tone: 'success',
    label: 'Pushed',
    text: `${branch} at ${commit.slice(0, 7)}`,
    mono: true,
    aside: `by ${by}`,
  }),
  limit_reached: (reached) => ({
    icon: Gauge,
    tone: 'guard',
    label: reached.paused ? 'Paused at a limit' : 'Limit reached',
    ...prose(describeLimitReached(reached)),
  }),
  guard_error: ({ message, ruleId }) => ({
    icon: TriangleAlert,
    tone: 'danger',
    label: 'Guard error',
    aside: ruleId,
    ...prose(message),
  }),
};

export function lookOf(row: Row, session: SessionView): Look & { type: EventType } {
  const lookAt = (event: SessionEvent): Look =>
    (LOOKS[event.type] as (event: SessionEvent, session: SessionView) => Look)(event, session);
  const { verdicts = [], callId } = row;
  const look = { ...lookAt(row), type: row.type };
  const ruleIds = rulesAtWork(row)?.concat(verdicts.flatMap((verdict) => rulesAtWork(verdict) ?? []));
  if (!ruleIds || !callId) return look;
  const details = (
    <>
      {look.details}
      {verdicts.map((verdict) => (
        <Verdict key={verdict.id} verdict={verdict} />
      ))}
      <EventActions sessionId={session.id} callId={callId} ruleIds={ruleIds} />
    </>
  );
  const [strictest] = verdicts;
  // A call that ran despite its verdict must not look as if it was stopped.
  if (!strictest || (row.type === 'tool_call' && row.unchecked)) return { ...look, details };
  const { icon, tone, label, aside } = lookAt(strictest);
  const text = row.type === 'tool_call' && !holdsCommand(row.tool) ? `${row.tool} ${look.text}` : look.text;
  const hasFailed = row.type === 'tool_call' && row.outcome === 'failed';
  return { ...look, icon, tone, label, text, aside: hasFailed ? look.aside : aside, details, type: strictest.type };
}

function Verdict({ verdict }: { verdict: VerdictEvent }): ReactNode {
  if (verdict.type === 'approval_requested') return verdict.hits.map((hit) => <RuleHit key={hit.ruleId} hit={hit} />);
  if (verdict.type !== 'approval_closed') return <RuleHit hit={verdict} />;
  return <Facts facts={{ Note: verdict.note && <Untrusted>{verdict.note}</Untrusted> }} />;
}

/** Undefined for an event that is neither a call nor a verdict on one. */
function rulesAtWork(event: SessionEvent): string[] | undefined {
  if (event.type === 'tool_call') return [];
  if (event.type === 'approval_requested') return event.hits.map(({ ruleId }) => ruleId);
  return 'action' in event && 'ruleId' in event ? [event.ruleId] : undefined;
}

function prose(text: string, more?: ReactNode): Partial<Look> {
  const details = (
    <>
      {' '}
      <p className="whitespace-pre-wrap">
        <Untrusted>{text}</Untrusted>
      </p>
      {more}
    </>
  );
  return { text, details };
}

function command(text: string, more?: ReactNode): Partial<Look> {
  const details = (
    <>
      <Command>{text}</Command>
      {more}
    </>
  );
  return { text, mono: true, details };
}

function ruleParts(event: RuleEvent): Partial<Look> {
  return { aside: event.ruleId, ...command(event.summary, <RuleHit hit={event} />) };
}

function outcomeOf({ tool, outcome, durationMs, unchecked }: EventOf<'tool_call'>, session: SessionView): ReactNode {
  if (unchecked) return <span className="text-danger">{UNCHECKED[unchecked]}</span>;
  if (tool === CONNECT_TOOL) return outcome === 'stopped' && <span className="text-guard">Refused</span>;
  const took = durationMs === undefined ? '' : ` · ${formatDuration(durationMs)}`;
  if (outcome === 'running') return session.endedAt || session.state === 'idle' ? 'No result' : 'Running';
  if (outcome === 'stopped') return <span className="text-guard">Not run</span>;
  if (outcome === 'unknown') return <span title="This CLI does not report whether it succeeded">Ended{took}</span>;
  return outcome === 'ok' ? `Done${took}` : <span className="text-danger">Failed{took}</span>;
}
