import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { ACTION_WORDS, DECIDER_WORDS, titleOf } from '@/common/policy/labels';
import { NETWORK_RULE_PREFIX, pageOf } from '@/common/policy/names';
import { ActionBadge, Badge } from '@/components/ui/badge';
import { Callout } from '@/components/ui/callout';
import { Code, Untrusted } from '@/components/ui/code';
import type { ExpandedRule } from '@/guard/rules/schemas';
import type { TrialView } from '@/server/console/policy/schemas';

/** A call that names a refused host still runs. */
const CONNECTION_WORDS: Partial<typeof ACTION_WORDS> = {
  monitor: 'The connection is made, and logged.',
  ask: 'The host needs a person’s approval first.',
  deny: 'The connection is refused. An owner can allow it for that session.',
  block: 'The connection is refused, and nobody can allow it.',
};

function consequenceOf({ ruleId, action }: TrialView['hits'][number]): string {
  return (ruleId.startsWith(NETWORK_RULE_PREFIX) && CONNECTION_WORDS[action]) || ACTION_WORDS[action];
}

export function Outcome({
  verdict,
  typed,
  rules,
}: {
  verdict: TrialView;
  typed: string;
  rules: ExpandedRule[];
}): ReactNode {
  const { decision, hits, errors, commands } = verdict;
  return (
    <>
      <p className="flex flex-wrap items-center gap-2 font-medium">
        {decision === 'allow' ? (
          <Badge tone="success" icon={Check}>
            Allow
          </Badge>
        ) : (
          <ActionBadge action={decision} />
        )}
        {hits[0] ? consequenceOf(hits[0]) : 'No rule fires, so the call runs.'}
      </p>
      {hits.map(({ ruleId, action, message, findings, decidedBy }) => {
        const rule = rules.find(({ id }) => id === ruleId);
        return (
          <div key={ruleId} className="wrap-anywhere border-l-2 pl-3">
            <p>
              <span className="font-medium">{rule ? titleOf(rule) : pageOf(ruleId)?.title}</span>
              <span className="text-muted">
                {' '}
                · {action}
                {action === 'ask' && ` · ${DECIDER_WORDS[decidedBy].toLowerCase()}`}
              </span>
            </p>
            <p className="text-muted">
              <Untrusted>{[...new Set(findings.slice(0, 3).map(({ detail }) => detail)), message].join(' ')}</Untrusted>
            </p>
          </div>
        );
      })}
      {commands.length > 0 && commands.join() !== typed.trim() && (
        <p className="flex flex-wrap items-center gap-1.5 text-muted text-xs">
          Read as
          {[...new Set(commands)].map((command) => (
            <Code key={command} truncate>
              {command}
            </Code>
          ))}
        </p>
      )}
      {errors[0] && (
        <Callout tone="danger" title={`The rule ${errors[0].ruleId ?? ''} was skipped`}>
          {errors[0].message.replace(/^rules\.\S+ /, '')}
        </Callout>
      )}
    </>
  );
}
