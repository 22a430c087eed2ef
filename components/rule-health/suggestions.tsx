import { Sparkles, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MIN_ATTEMPTS } from '@/common/analytics';
import { counted, percent } from '@/common/text';
import type { GuardrailsDraft } from '@/components/policy/guardrails/draft';
import { RuleDialog } from '@/components/policy/rule-form/rule-dialog';
import { Badge } from '@/components/ui/badge';
import { Button, Spinner } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { List } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/choice';
import { Code, Untrusted } from '@/components/ui/code';
import { EmptyState } from '@/components/ui/empty-state';
import { Skeleton } from '@/components/ui/query-state';
import type { SuggestionsView } from '@/server/console/suggestions/schemas';
import { InDraft } from './advice';
import { useDismissal } from './hooks';

interface SuggestionsProps {
  view: SuggestionsView;
  draft: GuardrailsDraft;
  onImport(): void;
}

export function Suggestions({ view: { items, calls, state }, draft, onImport }: SuggestionsProps): ReactNode {
  const [withDismissed, setWithDismissed] = useState(false);
  const saved = new Set(draft.saved.data?.rules.map(({ id }) => id));
  const shown = items.filter(({ rule, dismissed }) => !saved.has(rule.id) && (withDismissed || !dismissed));
  const dismissed = items.filter((item) => item.dismissed).length;
  const empty = (
    <EmptyState
      icon={Sparkles}
      title="Nothing to suggest"
      action={
        <Button icon={Upload} onClick={onImport}>
          Import history
        </Button>
      }
    >
      A command appears here when it keeps failing, over at least {MIN_ATTEMPTS} attempts. Past transcripts count too.
    </EmptyState>
  );
  return (
    <>
      <div className="flex min-h-6 flex-wrap items-center justify-between gap-2">
        <p role="status" className="flex items-center gap-1.5 text-muted text-xs">
          {state === 'searching' && <Spinner />}
          {state === 'searching'
            ? 'Looking for recurring failures…'
            : `Recurring failures in ${counted(calls, 'recent call')}. A new rule only monitors.`}
        </p>
        {dismissed > 0 && (
          <Checkbox label={`Show ${dismissed} dismissed`} checked={withDismissed} onCheckedChange={setWithDismissed} />
        )}
      </div>
      {state === 'failed' && (
        <Callout tone="danger">The search did not finish. The console’s log has the details.</Callout>
      )}
      {shown.length > 0 && (
        <List aria-label="Suggestions">
          {shown.map((item) => (
            <SuggestionRow key={item.rule.id} item={item} draft={draft} />
          ))}
        </List>
      )}
      {shown.length === 0 && (state === 'searching' && calls === 0 ? <Skeleton /> : empty)}
    </>
  );
}

function SuggestionRow({ item, draft }: { item: SuggestionsView['items'][number]; draft: GuardrailsDraft }): ReactNode {
  const { rule, subject, error, attempts, failures, sessions, grade, fix, dismissed } = item;
  const [isEditing, setEditing] = useState(false);
  const dismissal = useDismissal();
  return (
    <li className="flex flex-wrap items-start gap-x-4 gap-y-3 px-4 py-3">
      <div className="min-w-0 flex-1 basis-80 space-y-2">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h2 className="wrap-anywhere font-medium font-mono">
            <Untrusted>{rule.any ? subject : `MCP server ${subject}`}</Untrusted>
          </h2>
          <Badge tone={grade === 'nearly always' ? 'danger' : 'neutral'}>Fails {grade}</Badge>
          <span className="text-muted text-xs">
            {failures} of {attempts} attempts ({percent(failures, attempts)}), in {counted(sessions, 'session')}
          </span>
        </div>
        <dl className="grid grid-cols-[auto_1fr] items-baseline gap-x-3 gap-y-1 text-xs [&_dd]:min-w-0 [&_dt]:text-muted">
          <Line label="Such as" text={rule.examples?.should_fire?.[0]} />
          <Line label="Error" text={error} />
          <Line label="What worked" text={fix} />
        </dl>
      </div>
      {draft.rules.some(({ id }) => id === rule.id) ? (
        <InDraft />
      ) : (
        <div className="flex gap-2 max-sm:w-full max-sm:*:grow">
          <Button
            size="sm"
            variant="ghost"
            loading={dismissal.isPending}
            onClick={() => dismissal.mutate({ ruleId: rule.id, dismissed: !dismissed })}
          >
            {dismissed ? 'Restore' : 'Dismiss'}
          </Button>
          <Button size="sm" disabled={!draft.ready} onClick={() => setEditing(true)}>
            Edit first
          </Button>
          <Button size="sm" disabled={!draft.ready} onClick={() => draft.putRule(rule)}>
            Add to draft
          </Button>
        </div>
      )}
      {isEditing && <RuleDialog rule={rule} onClose={() => setEditing(false)} />}
    </li>
  );
}

function Line({ label, text }: { label: string; text?: string }): ReactNode {
  if (!text) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>
        <Code>{text}</Code>
      </dd>
    </>
  );
}
