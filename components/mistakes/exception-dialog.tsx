import type { ReactNode } from 'react';
import type { RuleException } from '@/common/analytics';
import { useGuardrailsDraft } from '@/components/policy/guardrails/draft';
import { Button, ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { Code, Command } from '@/components/ui/code';
import { Dialog } from '@/components/ui/dialog';
import { Skeleton } from '@/components/ui/query-state';
import type { HitRef } from '@/server/console/mistakes/schemas';
import { useDraftToast, useExceptions } from './hooks';

export function ExceptionDialog({ hit, onClose }: { hit: HitRef; onClose: () => void }): ReactNode {
  const draft = useGuardrailsDraft();
  const { data, error } = useExceptions(hit, draft.content);
  const announce = useDraftToast();

  function add({ ruleId, unless, example }: RuleException): void {
    const own = draft.content?.rules.find(({ id }) => id === ruleId)?.examples;
    const passing = new Set([...(own?.should_not_fire ?? []), ...(example ? [example] : [])]);
    draft.patchRule(ruleId, {
      unless: [...(draft.rules.find(({ id }) => id === ruleId)?.unless ?? []), ...unless],
      examples: { ...own, should_not_fire: [...passing] },
    });
  }

  function addAll(): void {
    data?.exceptions.forEach(add);
    announce('The exception');
    onClose();
  }

  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      {error ? (
        <ButtonLink href="/settings/guardrails">Open Guardrails</ButtonLink>
      ) : (
        <Button variant="primary" disabled={!data || !draft.ready} onClick={addAll}>
          Add to draft
        </Button>
      )}
    </>
  );
  return (
    <Dialog
      title="Make an exception"
      description="It lets exactly this through, for everyone that the rule covers, in sessions that start after you save."
      {...{ onClose, footer }}
    >
      {error && (
        <Callout title="No exception was made">
          <p className="whitespace-pre-line">{error.message}</p>
        </Callout>
      )}
      {!data && !error && <Skeleton />}
      {data?.exceptions.map(({ ruleId, unless, example }) => (
        <div key={ruleId} className="space-y-2">
          <p>
            <Code>{ruleId}</Code> will not fire on
          </p>
          <Command>{unless.join('\n')}</Command>
          {example && (
            <p className="text-muted">
              <Code>{example}</Code> becomes one of its examples that must pass.
            </p>
          )}
        </div>
      ))}
      {data && (
        <Callout tone="success" title="Tried with the guard itself">
          {data.remaining.length === 0 ? 'The call now passes' : 'The call is no longer stopped'}, and every example
          that should fire still does.
          {data.remaining.map(({ ruleId, action }) => ` ${ruleId} will still ${action}.`)}
        </Callout>
      )}
    </Dialog>
  );
}
