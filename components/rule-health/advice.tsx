import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Advice } from '@/common/analytics';
import { pageOf } from '@/common/policy/names';
import type { GuardrailsDraft } from '@/components/policy/guardrails/draft';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink } from '@/components/ui/button';
import type { RuleHealth } from '@/server/console/rule-health/schemas';

export const ADVICE_LOOKS: Record<Advice['kind'], { label: string; colour: string }> = {
  promote: { label: 'Promote', colour: 'text-accent' },
  review: { label: 'Review', colour: 'text-danger' },
  remove: { label: 'Remove', colour: 'text-success' },
  keep: { label: 'Keep', colour: 'text-fg' },
};

export function AdviceLine({ advice: { kind, reason } }: { advice: Advice }): ReactNode {
  const { label, colour } = ADVICE_LOOKS[kind];
  return (
    <p className="text-muted text-xs leading-5">
      <span className={`font-medium ${colour}`}>{label}.</span> {reason}
    </p>
  );
}

export function InDraft(): ReactNode {
  return (
    <Badge tone="accent" icon={Check}>
      In the draft
    </Badge>
  );
}

interface AdviceButtonProps {
  rule: RuleHealth;
  draft: GuardrailsDraft;
  onEdit(): void;
  size?: 'sm' | 'md';
}

/** Puts the advice in the draft. */
export function AdviceButton({ rule, draft, onEdit, size = 'sm' }: AdviceButtonProps): ReactNode {
  const { id, advice } = rule;
  const { kind, action } = advice;
  if (kind === 'keep' || !draft.ready) return null;
  const page = pageOf(id);
  if (page) {
    return (
      <ButtonLink size={size} href={page.href}>
        {page.title}
      </ButtonLink>
    );
  }
  const drafted = draft.rules.find((each) => each.id === id);
  // With nothing unsaved, the figures are from before a save, and new ones are on their way.
  if (!drafted || drafted.enabled === false || drafted.action !== rule.action) return draft.unsaved && <InDraft />;
  let [label, onClick] = ['Edit rule', onEdit];
  if (kind === 'remove') [label, onClick] = ['Remove', () => draft.removeRule(id)];
  if (action)
    [label, onClick] = [
      `${kind === 'promote' ? 'Promote' : 'Change'} to ${action}`,
      () => draft.patchRule(id, { action }),
    ];
  return (
    <Button size={size} onClick={onClick}>
      {label}
    </Button>
  );
}
