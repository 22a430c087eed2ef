import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  type BacktestReport,
  type BacktestSample,
  type CallGroup,
  NOISY_SHARE,
  VERDICT_CHANGES,
  type VerdictChange,
} from '@/common/analytics';
import { holdsCommand } from '@/common/policy/names';
import { counted, percent } from '@/common/text';
import { Callout } from '@/components/ui/callout';
import { Code, Untrusted } from '@/components/ui/code';
import { RelativeTime } from '@/components/ui/time';

const CHANGES: Record<VerdictChange, string> = {
  stopped: 'Newly stopped',
  held: 'Newly held for approval',
  nudged: 'Newly nudged',
  released: 'Newly let through',
  eased: 'Treated more mildly',
};
const OUTCOMES = { ok: 'succeeded', failed: 'failed', stopped: 'did not run', unknown: 'no result' };
const SHOWN_RULES = 10;

type Names = Record<string, string>;

export function Report({ report, sessionNames }: { report: BacktestReport; sessionNames: Names }): ReactNode {
  const { calls, changes, rules, errors } = report;
  if (calls === 0) {
    return <p>There is nothing to test against yet. Run a session, or import history on the Rule health page.</p>;
  }
  const changed = VERDICT_CHANGES.filter((change) => changes[change].calls > 0);
  const shown = rules.slice(0, SHOWN_RULES);
  return (
    <>
      {shown
        .filter(({ noisy }) => noisy)
        .map((rule) => (
          <Callout key={rule.id} tone="guard" title={`${rule.id} fires on ${percent(rule.calls, calls)} of all calls`}>
            Past {percent(NOISY_SHARE, 1)}, a nudge is noise that agents learn to ignore. Narrow it.
          </Callout>
        ))}
      {errors.slice(0, SHOWN_RULES).map(({ ruleId, message }) => (
        <Callout key={ruleId} tone="danger" title={`${ruleId ?? 'A rule'} failed, so its counts are incomplete`}>
          {message}
        </Callout>
      ))}
      {changed.length === 0 && <p>No call would be newly stopped, nudged or let through.</p>}
      <div className="divide-y rounded-md border empty:hidden">
        {changed.map((change, index) => (
          <Calls key={change} open={index === 0} title={CHANGES[change]} group={changes[change]} names={sessionNames} />
        ))}
        {shown.map((rule, index) => (
          <Calls
            open={index === 0 && changed.length === 0}
            key={rule.id}
            title={
              <>
                <Code>{rule.id}</Code> fires on
              </>
            }
            group={rule}
            names={sessionNames}
          />
        ))}
      </div>
      {rules.length > shown.length && (
        <p className="text-muted text-xs">And {counted(rules.length - shown.length, 'quieter rule')}.</p>
      )}
      <p className="text-muted text-xs">{limitsOf(report)}</p>
    </>
  );
}

function limitsOf({ redacted, truncated, blindRules }: BacktestReport): string {
  const checks = blindRules.length > 3 ? `${blindRules.length} changed checks` : blindRules.join(', ');
  return [
    'History cannot tell what an agent would have done next, or the state of its files and repository then.',
    checks && `Without that state, ${checks} may judge differently in a real session.`,
    `Secrets are redacted${redacted > 0 ? ` in ${counted(redacted, 'call')}` : ''}, so no rule can match them here.`,
    truncated > 0 && `Only the start of ${counted(truncated, 'long call')} was kept.`,
  ]
    .filter(Boolean)
    .join(' ');
}

interface CallsProps {
  title: ReactNode;
  group: CallGroup;
  names: Names;
  open: boolean;
}

function Calls({ title, group, names, open }: CallsProps): ReactNode {
  const { calls, sessions, samples } = group;
  const heading = (
    <>
      <span className="min-w-0 flex-1 font-medium">{title}</span>{' '}
      <span className="text-right text-muted tabular-nums">
        {calls === 0 ? 'no call' : `${counted(calls, 'call')} in ${counted(sessions, 'session')}`}
      </span>
    </>
  );
  if (calls === 0) return <div className="flex items-center gap-2 py-2 pr-3 pl-9">{heading}</div>;
  return (
    <details open={open} className="group/calls">
      <summary className="flex cursor-pointer list-none items-center gap-2 px-3 py-2 -outline-offset-2 hover:bg-subtle/60">
        <ChevronRight className="text-muted transition-transform group-open/calls:rotate-90" />
        {heading}
      </summary>
      <ul className="space-y-2 pr-3 pb-3 pl-9">
        {samples.map((sample) => (
          <Sample key={sample.summary} sample={sample} sessionName={names[sample.session]} />
        ))}
        {calls > samples.length && <li className="text-muted text-xs">These are the latest, each shown once.</li>}
      </ul>
    </details>
  );
}

function Sample({ sample, sessionName }: { sample: BacktestSample; sessionName?: string }): ReactNode {
  const { tool, summary, before, after, outcome, session, at, ruleIds } = sample;
  return (
    <li>
      <Code>{holdsCommand(tool) ? summary : `${tool} ${summary}`}</Code>
      <p className="wrap-anywhere text-muted text-xs leading-5">
        {before !== after && `${before} → ${after} (${ruleIds.join(', ')}) · `}
        {OUTCOMES[outcome]} ·{' '}
        {sessionName ? (
          <a className="link" href={`/sessions/${session}?tab=activity`} target="_blank" rel="noreferrer">
            <Untrusted>{sessionName}</Untrusted>
          </a>
        ) : (
          'imported'
        )}
        {at && (
          <>
            {' '}
            · <RelativeTime time={at} />
          </>
        )}
      </p>
    </li>
  );
}
