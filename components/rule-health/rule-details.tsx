import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { counted, dateOf, percent } from '@/common/text';
import type { GuardrailsDraft } from '@/components/policy/guardrails/draft';
import { ActionBadge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Facts } from '@/components/ui/card';
import { Code, Untrusted } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { RelativeTime } from '@/components/ui/time';
import type { RuleHealth } from '@/server/console/rule-health/schemas';
import { ADVICE_LOOKS, AdviceButton } from './advice';

const HitsChart = dynamic(async () => (await import('./charts')).HitsChart, { ssr: false });

interface DetailsProps {
  rule: RuleHealth;
  from: string;
  draft: GuardrailsDraft;
  onEdit(): void;
  onClose(): void;
}

export function RuleDetails({ rule, from, draft, onEdit, onClose }: DetailsProps): ReactNode {
  const { id, advice, hits, ran, failed, nudged, repeated, tokens, approved, rejected } = rule;
  const decided = approved + rejected;
  const hasChange = advice.action !== undefined || advice.kind === 'remove';
  const footer = (
    <>
      <ButtonLink href={`/audit?q=${encodeURIComponent(`"${id}"`)}`}>See its calls</ButtonLink>
      {draft.rules.some((each) => each.id === id) && <Button onClick={onEdit}>Edit rule</Button>}
    </>
  );
  return (
    <Dialog
      title={rule.title ?? id}
      description={rule.why ? <Untrusted>{rule.why}</Untrusted> : 'Nobody has said why this rule exists.'}
      {...{ onClose, footer }}
    >
      <Callout
        tone={advice.kind === 'keep' ? 'neutral' : 'accent'}
        title={advice.tooLittle ? 'Keep for now' : ADVICE_LOOKS[advice.kind].label}
        action={hasChange && <AdviceButton {...{ rule, draft, onEdit }} />}
      >
        {advice.reason}
      </Callout>
      {hits > 0 && (
        <div className="h-44">
          <HitsChart from={from} hits={rule.dailyHits} />
        </div>
      )}
      <Facts
        facts={{
          Action: <ActionBadge action={rule.action} />,
          Id: <Code>{id}</Code>,
          Pack: rule.pack,
          Added: dateOf(new Date(rule.added)),
          Hits: hits.toLocaleString('en'),
          'Last hit': rule.lastHitAt ? <RelativeTime time={rule.lastHitAt} /> : 'Never',
          'Calls that then failed': ran > 0 && `${failed} of ${ran} (${percent(failed, ran)})`,
          'Mistake came back': nudged > 0 && `In ${Math.min(repeated, nudged)} of ${counted(nudged, 'nudged session')}`,
          'Cost of its nudges': tokens > 0 && `About ${counted(tokens, 'token')}`,
          Approved: decided > 0 && `${approved} of ${decided} (${percent(approved, decided)})`,
        }}
      />
    </Dialog>
  );
}
